// Command autoscalerlog prints examples/autoscaler/logs.csv: three weeks of the service
// under the plan scaler-v1.
package main

import (
	"log"
	"math"
	"math/rand/v2"
	"os"
	"time"

	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/hack/internal/csvlog"
)

const stepsADay = 288

func main() {
	if _, err := os.Stdout.Write(text()); err != nil {
		log.Fatal(err)
	}
}

func text() []byte {
	return csvlog.Format{
		Columns: []string{"utilisation", "load", "replicas"},
		Start:   time.Date(2026, time.November, 2, 0, 0, 0, 0, time.UTC).Unix(), Step: 24 * 60 * 60 / stepsADay, Decimals: 2,
	}.Text(simulate(loop.PIDLoop{Setpoint: 60, Kp: -0.05, Ki: -0.015, Bias: 20, Dither: 0.7}, 21))
}

// simulate runs a PI tuning for some days, after one that lets it settle. It returns each
// step's utilisation, load and replicas.
func simulate(pi loop.PIDLoop, days int) (values []float64) {
	random := rand.New(rand.NewPCG(1, 1))
	utilisation, surge, sum := 60.0, 0.0, 0.0
	for step := -stepsADay; step < days*stepsADay; step++ {
		load := 600 - 250*math.Cos(2*math.Pi*float64(step)/stepsADay) + surge
		miss := pi.Setpoint - utilisation
		sum += miss
		replicas := pi.Bias + pi.Kp*miss + pi.Ki*sum + pi.Dither*random.NormFloat64()
		if step >= 0 {
			values = append(values, utilisation, load, replicas)
		}
		// Twenty replicas serve 600 requests a second at 60 %, and each serves 30 more.
		settled := 60 + 0.1*(load-600) - 3*(replicas-20)
		utilisation += 0.4*(settled-utilisation) + random.NormFloat64()
		surge = 0.9*surge + 10*random.NormFloat64()
	}
	return values
}

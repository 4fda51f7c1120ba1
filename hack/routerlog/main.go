// Command routerlog prints examples/router/logs.csv: requests that the plan router-v1
// sent to one of three model configurations.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"time"
)

const (
	requests  = 8000
	hardShare = 0.4
	// The logger takes the medium model, but for epsilon of the requests any of the three.
	greedy, epsilon = 1, 0.3
)

// A model has a chance of a good answer for each task, and a mean latency in milliseconds.
type model struct {
	name    string
	quality map[string]float64
	latency float64
}

var models = []model{
	{"small", map[string]float64{"easy": 0.88, "hard": 0.30}, 200},
	{"medium", map[string]float64{"easy": 0.90, "hard": 0.55}, 500},
	{"large", map[string]float64{"easy": 0.92, "hard": 0.85}, 1200},
}

func main() {
	if _, err := os.Stdout.Write(text()); err != nil {
		log.Fatal(err)
	}
}

func text() []byte {
	random := rand.New(rand.NewPCG(1, 1))
	text := []byte("time,task,action,propensity,quality,latency_ms\n")
	now := time.Date(2026, time.November, 2, 0, 0, 0, 0, time.UTC).Unix()
	for range requests {
		task, choice, quality := "easy", greedy, 0
		if random.Float64() < hardShare {
			task = "hard"
		}
		if random.Float64() < epsilon {
			choice = random.IntN(len(models))
		}
		m := models[choice]
		if random.Float64() < m.quality[task] {
			quality = 1
		}
		latency := m.latency * (0.7 + 0.3*random.ExpFloat64())
		text = fmt.Appendf(text, "%d,%s,%s,%.4g,%d,%.0f\n", now, task, m.name, probability(choice, greedy, epsilon), quality, latency)
		now += random.Int64N(20)
	}
	return text
}

// probability is that of a choice under an epsilon-greedy plan.
func probability(choice, greedy int, epsilon float64) float64 {
	p := epsilon / float64(len(models))
	if choice == greedy {
		p += 1 - epsilon
	}
	return p
}

package policy_test

import (
	"fmt"

	"github.com/plangate/plangate/policy"
)

// A PI loop warms a room to 21 degrees. Its heater takes whole numbers up to 100, and starts from 0 at 40 a step.
func Example() {
	pid := policy.PID{{State: "temp", Action: "heater", Setpoint: 21, Kp: 20, Ki: 4, AntiWindup: true}}
	heater := policy.Actuator{Step: 1, Rate: 40, Min: new(0.0), Max: new(100.0)}
	runner := policy.NewRunner(pid.Law([]string{"temp"}, []string{"heater"}), []policy.Actuator{heater}, nil)
	runner.Restart([]float64{0})

	for _, temp := range []float64{15, 15.5, 16.5, 18, 19.5} {
		fmt.Println(temp, runner.Step([]float64{temp}))
	}
	// Output:
	// 15 [40]
	// 15.5 [80]
	// 16.5 [100]
	// 18 [72]
	// 19.5 [48]
}

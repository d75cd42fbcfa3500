storage: {power: 1 MW, energy: 2 kWh}
smoother: {hold: 0.1, ramp_down: 2}
throttle: {law: pi, cap: 80%, delay: 1, power_exponent: 1}
points: {fleet.duty: [0.5, 0.6], run.seed: [1, 2]}

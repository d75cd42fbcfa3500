# The full model's loop of hysteresis against the spread, over shapes and delays that have one.
run: {duration: 400 T, method: grid}
record: {harmonics: 1, spectrum: false}
sweep:
  fleet.distribution: [normal, uniform, bimodal]
  throttle.delay: [1 T, 1.05 T, 1.15 T, 1.75 T, 2.1 T]
  fleet.spread: [0.01, 0.02, 0.04, 0.08]
  run.seed: [1, 2]
continuation:
  throttle.gain: {from: 0.1, to: 3, step: 0.05}

# The loop of loop-width.yaml at a delay of 1.15 T, under each closure of the averaged model.
models: [averaged]
fleet: {jobs: 400}
throttle: {delay: 1.15 T}
run: {duration: 150 T}
record: {harmonics: 1}
sweep:
  averaged.closure: [delayed, mean, twisted]
  fleet.spread: [0.01, 0.02, 0.04, 0.08]
  run.seed: [1, 2]
continuation:
  throttle.gain: {from: 0.1, to: 3.5, step: 0.1}

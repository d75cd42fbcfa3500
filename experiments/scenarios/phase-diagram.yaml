# Where a fleet locks from a random start, and where the onset model says that it will.
models: [dde, onset]
fleet: {jobs: 2000}
run: {duration: 400 T, method: grid}
record: {harmonics: 6, spectrum: false}
sweep:
  throttle.delay: {from: 0, to: 1.5 T, count: 61}
  throttle.gain: {from: 0.05, to: 2, count: 40}
  run.seed: [1, 2]

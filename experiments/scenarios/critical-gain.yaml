# The critical gain against the spread of rates. Gains in Kc put the points where the threshold is.
models: [dde, onset]
fleet: {jobs: 8000}
run: {duration: 800 T, method: grid}
record: {spectrum: false}
sweep:
  fleet.spread: [0.01, 0.02, 0.03, 0.04, 0.06]
  throttle.gain: {from: 0.7 Kc, to: 1.3 Kc, count: 13}
  run.seed: {from: 1, to: 4, count: 4}

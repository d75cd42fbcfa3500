# The bistable range of gain against the spread, with no simulation, at the delays of loop-width.yaml
# and at 0.9 T.
models: [locked]
record: {harmonics: 1}
sweep:
  throttle.delay: [0.9 T, 1 T, 1.05 T, 1.15 T, 1.75 T, 2.1 T]
  fleet.spread: [0.01, 0.02, 0.04, 0.08]

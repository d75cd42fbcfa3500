# A delay of T/4 repels the fundamental, but three times it attracts the third harmonic.
models: [dde, onset]
fleet: {period: 1 s, duty: 0.5}
throttle: {gain: 0.3, delay: 0.25 T}
run: {duration: 1000 T, method: grid}
record: {phases: true}
sweep:
  fleet.spread: {from: 0.001, to: 0.012, count: 12}
  run.seed: {from: 1, to: 6, count: 6}

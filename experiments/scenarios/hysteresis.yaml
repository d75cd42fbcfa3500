# The gain goes up and comes back down, at a delay where onset is continuous and at one where it jumps.
models: [dde, onset]
run: {duration: 1000 T, method: grid}
record: {spectrum: false}
sweep:
  throttle.delay: [0.75 T, 1.15 T]
  run.seed: {from: 1, to: 4, count: 4}
continuation:
  throttle.gain: {from: 0.1, to: 2, step: 0.05}

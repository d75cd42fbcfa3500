# 1,024 jobs in 8 blocks, each behind a throttle of its own.
fleet: {jobs: 1024, sampling: random}
domains: [{name: block, count: 8}]
run: {method: grid, step: T/64, duration: 2000 T}
record: {spectrum: false, harmonics: 1, interval: 5 T}
sweep:
  throttle.gain: {from: 0, to: 0.8, count: 17}
  run.seed: [1, 2, 3]

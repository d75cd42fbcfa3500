# Two identical jobs under one cap. For equal jobs, the squared amplification is 1 plus the
# correlation of their powers.
fleet: {jobs: 2, spread: 0, duty: 0.5}
throttle: {gain: 0.1}
run: {duration: 1000 T}
record: {spectrum: false}
sweep:
  throttle.delay: {from: 0.025 T, to: 1.475 T, count: 30}
  run.seed: {from: 1, to: 8, count: 8}

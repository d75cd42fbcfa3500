# The swing against the number of jobs: with no throttle, repelled, and locked.
run: {duration: 1000 T, method: grid}
record: {spectrum: false}
sweep:
  throttle.delay: [0.25 T, 0.75 T]
  throttle.gain: [0, 0.3, 0.5, 0.8]
  fleet.jobs: {from: 64, to: 4096, count: 7, scale: log}
  run.seed: {from: 1, to: 6, count: 6}

# A cap like that of safe-loops.yaml at short delays, with power that comes early, evenly or late in
# the throttled stages. The cap lies under the mean power of each of those three.
fleet: {jobs: 1000}
waveform: {shares: [0.35, 0.35, 0.3], levels: [1, 1, 0], susceptibility: [1, 1, 0]}
throttle: {cap: 62%, gain: 1, power_exponent: 1}
run: {method: grid, step: T/128, duration: 600 T}
record: {spectrum: false}
sweep:
  throttle.delay: {from: 0, to: 0.3 T, count: 31}
  waveform.levels.1: [0.6, 1]
  waveform.levels.2: [0.6, 1]
  start.phases: [random, aligned]

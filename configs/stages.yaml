# Power that comes early in the throttled stages acts as a negative delay, so this fleet locks
# behind a throttle with next to no delay. At a second level of 1 it is the two-level job.
#   capsync run configs/stages.yaml
models: [dde, onset]

waveform:
  shares: [0.35, 0.35, 0.3]
  levels: [1, 0.6, 0]
  susceptibility: [1, 1, 0]

throttle:
  gain: 0.8
  delay: 10 ms

sweep:
  waveform.levels.2: {from: 0.4, to: 1, step: 0.1}

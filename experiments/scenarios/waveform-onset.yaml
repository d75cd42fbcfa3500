# The critical gain as power moves within the throttled part of the iteration. The second level is
# that of its later half, so at 1 this is the two-level job.
models: onset
waveform: {shares: [0.35, 0.35, 0.3], levels: [1, 1, 0], susceptibility: [1, 1, 0]}
record: {harmonics: 1}
sweep:
  throttle.delay: {from: 0, to: 0.3 T, count: 61}
  waveform.levels.2: {from: 0.2, to: 1, count: 17}

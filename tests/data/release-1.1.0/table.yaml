models: [dde, onset]
fleet: {jobs: 12}
waveform: {shares: [0.35, 0.35, 0.3], levels: [1, 0.6, 0], susceptibility: [1, 1, 0]}
run: {duration: 16 T}
record: {locking: true, harmonics: 2, spectrum: false}
points:
  throttle.delay: [0.25 T, 0.75 T]
  throttle.gain: [0.3, 0.6]
sweep:
  waveform.levels.2: [0.5, 0.8]

# The critical gain with and without detuning, at every delay.
models: [onset]
record: {harmonics: 1}
sweep:
  scatter.detune: [0, 0.05, 0.1]
  throttle.delay: {from: 0.2 T, to: 2 T, count: 73}

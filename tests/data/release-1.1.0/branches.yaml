models: [locked]
record: {harmonics: 2}
sweep:
  throttle.gain: [0.3, 0.6]

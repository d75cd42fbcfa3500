# Where a scattered fleet turns unstable, and how far below that a locked one can last.
models: [locked]
record: {harmonics: 1}
sweep:
  throttle.delay: {from: 0.3 T, to: 2.3 T, step: 0.025 T}

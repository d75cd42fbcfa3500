models: [dde, averaged, oa, onset]
fleet: {jobs: 24, distribution: lorentzian, spread: 0.01}
run: {duration: 16 T}
record: {phases: true, harmonics: 2, spectrum: false}
sweep:
  throttle.delay: [0.25 T, 0.75 T]
  start.phases: [random, aligned]
continuation:
  throttle.gain: [0.1, 0.3]

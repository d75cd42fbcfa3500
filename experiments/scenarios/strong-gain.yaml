# Beyond the paper: the fundamental's critical gain by each theory, out to delays where it is large.
models: [oa, onset]
fleet: {distribution: lorentzian, spread: 0.01}
record: {harmonics: 1}
sweep:
  averaged.closure: [mean, delayed]
  throttle.delay: {from: 0.5 T, to: 1.2 T, count: 71}

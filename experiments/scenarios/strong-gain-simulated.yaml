# The thresholds of strong-gain.yaml by simulation.
fleet: {jobs: 8000, distribution: lorentzian, spread: 0.01}
run: {duration: 800 T, method: grid}
record: {harmonics: 2, spectrum: false}
sweep:
  throttle.delay: [0.5 T, 0.55 T, 0.75 T, 0.95 T, 1.05 T, 1.1 T, 1.15 T]
  throttle.gain: {from: 0.6 Kc, to: 1.5 Kc, count: 16}
  run.seed: [1, 2, 3]

# Thresholds of detuned fleets by simulation, at a delay where detuning helps and one where it harms.
fleet: {jobs: 8000}
run: {duration: 400 T, method: grid}
record: {harmonics: 2, spectrum: false}
sweep:
  scatter.detune: [0, 0.05, 0.1]
  throttle.delay: [0.75 T, 1.15 T]
  throttle.gain: {from: 0.15, to: 2, count: 28, scale: log}
  run.seed: [1, 2, 3]

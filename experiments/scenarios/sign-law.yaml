# The sign of each harmonic's coupling. Below onset, attraction lifts a harmonic's order above that
# of the same fleet with no throttle, and repulsion lowers it. A short duty makes the first three
# harmonics about equally strong.
models: [dde, averaged]
fleet: {duty: 0.15, spread: 0.02}
averaged: {harmonics: 3}
run: {duration: 400 T, transient: 50 T, method: grid}
record: {harmonics: 3, spectrum: false}
sweep:
  throttle.gain: [0, 0.25]
  throttle.delay: {from: 0, to: 1 T, count: 49}
  run.seed: {from: 1, to: 6, count: 6}

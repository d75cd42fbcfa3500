# The narrow loop at a delay of 0.9 T, from an aligned start: in the full model, and under the
# paper's closure with one harmonic and with eight.
models: [dde, averaged, locked]
throttle: {delay: 0.9 T}
start: {phases: aligned}
run: {duration: 800 T, method: grid}
averaged: {closure: mean}
record: {harmonics: 1, spectrum: false}
sweep:
  averaged.harmonics: [1, 8]
continuation:
  throttle.gain: {from: 0.46, to: 0.24, step: 0.01}

# Theory beside simulation: all four models on one Lorentzian fleet, as the gain passes onset.
#   capsync run configs/theory.yaml && capsync plot theory.h5 --at harmonic=1
models: [dde, averaged, oa, onset]

fleet:
  jobs: 2000
  distribution: lorentzian # the one shape that the oa model solves
  spread: 0.01

throttle:
  delay: 0.75 T            # the most attractive delay

averaged:
  harmonics: 1             # as in the Ott-Antonsen theory; the default of 8 is closer to dde

sweep:
  throttle.gain: {from: 0, to: 3 Kc, count: 31}   # in multiples of the critical gain

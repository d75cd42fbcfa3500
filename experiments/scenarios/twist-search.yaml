# A search for any loop that the twist makes: where `twisted` has one and `mean` has none. The twist
# is the spread times the delay, so the search goes to wide fleets and long delays.
models: [averaged]
fleet: {jobs: 400}
run: {duration: 150 T}
record: {harmonics: 1}
sweep:
  averaged.closure: [mean, twisted]
  fleet.distribution: [normal, lorentzian, uniform, bimodal]
  fleet.spread: [0.02, 0.05]
  throttle.delay: [0.6 T, 0.75 T, 0.9 T, 1.15 T, 2.75 T, 4.75 T, 8.5 T]
continuation:
  throttle.gain: {from: 0.15, to: 4, count: 66, scale: log}

# Variability and ramps against the share of inference, at two loads.
models: [mix]
sweep:
  mix.load: [0.81, 0.5]
  mix.share: {from: 0, to: 1, count: 13}
  run.seed: {from: 1, to: 32, count: 32}

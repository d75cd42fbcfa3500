# The same with ten times the GPUs, where no one batch job is a large part of the cluster.
models: [mix]
mix: {gpus: 2500}
sweep:
  mix.share: {from: 0, to: 1, count: 13}
  run.seed: {from: 1, to: 8, count: 8}

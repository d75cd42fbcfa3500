# What each policy removes of the peak ramp, and what it costs, as the ranks' arrivals scatter.
models: [stagger]
clock: {preset: perfect}
sweep:
  stagger.jitter: {from: 0, to: 60 us, count: 13}
  stagger.policy: [fixed, adaptive]
  stagger.group: [4, 8]
  stagger.min_bytes: [0, 5 MiB]

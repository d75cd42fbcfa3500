# Four GPUs, over every setting that the white paper's ranges allow.
models: [stagger]
stagger: {ranks: 4}
sweep:
  stagger.jitter: [0, 2 us, 10 us]
  stagger.step: [25 us, 50 us]
  stagger.edge: [10 us, 15 us]

# With the GPUs that fit at 960 W installed, how far the limit can rise as racks draw less than planned.
models: [provision]
provision: {gpus: 83135}
sweep:
  provision.measured_draw: {from: 90%, to: 100%, step: 0.2%}

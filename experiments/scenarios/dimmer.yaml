# Dimmer as the cap tightens, lowering all of a job's GPUs or only half of them.
fleet: {file: priorities.csv, jitter: 2%}
throttle: {law: dimmer, delay: 1 s, power_exponent: 5, max_slowdown: 30%}
limits: {window: 5 s}
run: {duration: 600 T}
record: {spectrum: false}
sweep:
  throttle.cap: {from: 66%, to: 84%, step: 2%}
  throttle.coverage: [1, 0.5]
  run.seed: [1, 2, 3]

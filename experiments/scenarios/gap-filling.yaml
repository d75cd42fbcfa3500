# The fleet of dimmer.yaml with gap filling, at the published 800 W of about 1,020 W and 3% overhead.
fleet: {file: priorities.csv, jitter: 2%}
throttle: {law: dimmer, delay: 1 s, power_exponent: 5, max_slowdown: 30%}
smoother: {floor: 78%, overhead: 3%}
limits: {window: 5 s}
run: {duration: 600 T}
record: {spectrum: false}
sweep:
  throttle.cap: {from: 82%, to: 100%, step: 2%}
  run.seed: [1, 2, 3]

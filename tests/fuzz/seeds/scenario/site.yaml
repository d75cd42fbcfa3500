throttle: {law: dimmer, delay: 1 s, power_exponent: 5}
domains:
  - {name: site, cap: 150 MW, sensor: {lags: [1 s]}}
  - {name: panel, parent: site, count: 4, cap: 80%}
limits: {swing: 10 MW, band: [0.1 Hz, 2 Hz]}
sweep: {domains.panel.cap: {from: 70%, to: 90%, count: 3}}
continuation: {dimmer.step: [1%, 2%]}

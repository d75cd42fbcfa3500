fleet: {file: fleet.csv, jitter: 0.5%}
throttle: {delay: 0.5 s, power_exponent: 1, gain: 0.5}
sensor: {lags: [0.2 s], window: 0.4 s}
domains:
  - {name: hall, cap: 5 MW}
  - {name: panel, parent: hall, count: 2, cap: 85%}
background: {file: background.csv}
limits: {swing: 2 MW, ramp: 3 MW/s}
run: {duration: 32 s}
record: {series: true, phases: true, power_interval: 0.25 s}

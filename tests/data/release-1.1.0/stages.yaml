fleet: {file: stages.csv, jitter: 0.5%}
throttle: {law: pi, cap: 75%, gain: 0.4, integral_time: 8 s, delay: 0.5 s, power_exponent: 1}
storage: {power: 300 kW, energy: 2 kWh}
limits:
  swing: 2 MW
  rule1: {max: 1 MW, window: 4 s}
run: {duration: 32 s}
record: {series: true, phase_series: true, job_power: true, power_interval: 0.25 s}

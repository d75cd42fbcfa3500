fleet: {file: hall.csv, jitter: 0.5%}
throttle: {cap: 80%, band: 4 MW, delay: 1.5 s, power_exponent: 1}
limits: {swing: 3 MW}
run: {duration: 10 min}

# Which control loops are safe: a cap just under the mean power, over delays from a change of clocks
# to an out-of-band command, and meters from instant to a 7 s average.
fleet: {jobs: 500}
throttle: {cap: 76%, gain: 1, power_exponent: 1}
run: {method: grid, step: T/128, duration: 600 T}
record: {spectrum: false}
sweep:
  throttle.delay: {from: 20 ms, to: 40 s, count: 100, scale: log}
  sensor.window: [0, 0.5 s, 1 s, 2 s, 3 s, 7 s]
  start.phases: [random, aligned]

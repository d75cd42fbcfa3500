# Inside the loop of hysteresis.yaml, some of the jobs restart together once.
fleet: {period: 1 s}
throttle: {gain: 1.2, delay: 1.15 T}
kick: {at: 100 T}
run: {duration: 600 T, method: grid}
record: {series: true, spectrum: false, power_interval: T/8, harmonics: 2}
sweep:
  kick.fraction: {from: 0, to: 1, count: 11}
  run.seed: {from: 1, to: 6, count: 6}

# The waveform and the mechanism: one job shows the slowdown trailing its power by the delay, and a
# fleet shows what that does at a delay that repels and at one that attracts.
fleet: {period: 1 s}
run: {duration: 120 T}
record: {series: true, spectrum: false, power_interval: T/100}
sweep:
  fleet.jobs: [1, 500]
  throttle.delay: [0.25 T, 0.75 T]

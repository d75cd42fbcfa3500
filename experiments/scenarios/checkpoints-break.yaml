# A fleet that locks at this delay, and starts aligned. Each job pauses at its own times, for long
# enough to come back half a cycle out of step. The fleet's critical gain is 0.24.
fleet: {jobs: 500, period: 1 s}
throttle: {delay: 0.75 T}
pause: {length: 2.5 T}
start: {phases: aligned}
run: {method: grid, duration: 1500 T}
record: {spectrum: false}
sweep:
  pause.every: [5, 10, 20, 50, 100, 300]
  throttle.gain: [0.3, 1]
  run.seed: {from: 1, to: 4, count: 4}

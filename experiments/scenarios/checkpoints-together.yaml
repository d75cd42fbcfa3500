# Inside the loop of hysteresis.yaml, from a random start, which alone stays scattered. The jobs
# pause at one interval on the wall clock: all together.
fleet: {jobs: 500, period: 1 s}
throttle: {gain: 1.2, delay: 1.15 T}
pause: {length: 5 T, together: true}
run: {method: grid, duration: 1500 T}
record: {spectrum: false}
sweep:
  pause.every: [20 s, 30 s, 50 s, 100 s, 200 s, 300 s]
  run.seed: {from: 1, to: 4, count: 4}

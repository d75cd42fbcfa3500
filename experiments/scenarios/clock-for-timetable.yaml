# A timetable as each job's clock gets worse. Without one, this fleet locks.
fleet: {jobs: 300}
scatter: {timetable: 5%}
run: {method: grid, duration: 100 T}
record: {spectrum: false}
sweep:
  scatter.clock_error: {from: 10 ns, to: 1 s, count: 25, scale: log}
  run.seed: [1, 2, 3]

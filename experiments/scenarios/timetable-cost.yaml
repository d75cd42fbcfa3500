# The same for a timetable, from the worst start.
start: {phases: aligned}
run: {duration: 600 T, method: grid}
record: {spectrum: false}
sweep:
  scatter.timetable: {from: 0, to: 0.3, count: 11}
  run.seed: {from: 1, to: 4, count: 4}

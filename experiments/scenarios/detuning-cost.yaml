# What detuning costs a fleet that would lock, in the paper's form: with even starting phases.
start: {phases: even}
run: {duration: 600 T, method: grid}
record: {spectrum: false}
sweep:
  scatter.detune: {from: 0, to: 0.2, count: 11}
  run.seed: {from: 1, to: 4, count: 4}

# Where does a fleet lock? A map over delay and gain, for three spreads of the jobs' rates.
#   capsync run configs/demo.yaml && capsync plot demo.h5
models: [dde, onset]       # the simulation, and the theory of where it turns unstable

fleet:
  jobs: 1000
  period: 2 s              # one iteration; "T" below
  duty: 0.7                # the share of it spent computing

run:
  duration: 300 T          # the second half is measured
  method: grid             # T/256 everywhere, which is ample for a map of time averages

record:
  spectrum: false          # keeps the file small

sweep:
  throttle.delay: {from: 0, to: 1.5 T, count: 61}
  throttle.gain: {from: 0, to: 2, count: 33}
  fleet.spread: [0.01, 0.02, 0.04]

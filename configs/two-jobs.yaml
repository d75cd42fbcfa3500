# Two GPUs under one late throttle, read ten times a second: a rehearsal of the experiment in
# docs/logs.md. They attract; with a delay of 0.25 T they repel.
#   capsync run configs/two-jobs.yaml --write-log log.csv
fleet:
  jobs: 2
  duty: 0.5
  compute_power: 400 W
  comm_power: 100 W
  spread: 0.5%
  jitter: 1%

throttle:
  gain: 0.2
  delay: 0.75 T

run:
  duration: 600 T

record:
  power_interval: 100 ms

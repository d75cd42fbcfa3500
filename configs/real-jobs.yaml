# Jobs with their own stages and checkpoints, some of which come and go, under a cap.
#   capsync run configs/real-jobs.yaml -o real-jobs.h5
fleet:
  file: real-jobs.csv
  idle_power: 8 kW

throttle:
  cap: 5 MW
  band: 3 MW
  delay: 50 ms
  power_exponent: 2

run:
  duration: 15 min
  transient: 1 min

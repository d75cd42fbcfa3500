# A 60 MW hall with a dozen very uneven jobs, behind slow polled capping. The jobs do not lock, but
# the largest swings 16.5 MW by itself: "scattered" does not mean that the limits are met.
#   capsync assess configs/hall.yaml
fleet:
  file: hall.csv

throttle:
  cap: 56 MW
  band: 12 MW
  max_slowdown: 30%
  delay: 2 s               # from a reading to its command taking effect
  power_exponent: 2

sensor:
  window: 2 s              # the meters average,
  poll: 3 s                # and are read this often

limits:                    # of the kind that grid operators are proposing
  swing: 10 MW
  window: 5 s

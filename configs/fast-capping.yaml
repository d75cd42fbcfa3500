# Fast electrical capping: a meter on the bus, and a change of GPU clocks about 10 ms later.
# The loop is far quicker than an iteration, so it pushes jobs apart.
#   capsync assess configs/fast-capping.yaml
fleet:
  jobs: 400
  period: 2 s
  jitter: 0.5%

throttle:
  cap: 31 MW               # just under the mean power, 31.6 MW
  band: 15 MW              # this far over the cap, jobs are slowed as much as they can be
  max_slowdown: 30%
  delay: 10 ms
  power_exponent: 5        # 5% less speed saves about a sixth of a GPU's power

sensor:
  lags: [20 ms]            # the meter's filter

limits:
  swing: 10 MW
  window: 5 s

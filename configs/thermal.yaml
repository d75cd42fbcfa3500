# Thermal throttling: power heats the die, the cold plate and the coolant in turn, and the hot end
# slows the jobs. Each lag turns the phase of the swing by up to a quarter cycle, so three of them
# attract with no dead time at all, if the gain makes up for how much they smooth.
#   capsync assess configs/thermal.yaml
fleet:
  jobs: 500
  period: 6 s
  spread: 0.5%

throttle:
  cap: 38 MW               # the heat that the loop carries away at the throttling temperature
  band: 3 MW               # a steady excess of this much slows the jobs as much as they can be
  max_slowdown: 50%
  delay: 100 ms
  power_exponent: 1

sensor:
  lags: [1 s, 2 s, 8 s]

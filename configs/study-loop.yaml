# A cap to go with a hall from `capsync analyze --write-hall`. Put in your own values.
throttle:
  cap: 60%                 # of the power with every job in its highest stage
  band: 30%                # this far over the cap, jobs are slowed as much as they can be
  delay: 1.5 s
  power_exponent: 1

# Your own jobs behind a cap. Paths are relative to this file.
#   capsync run configs/own-fleet.yaml -o own.h5 && capsync plot own.h5
fleet:
  file: own-fleet.csv
  jitter: 0.5%             # keys fill the columns that the file leaves out

throttle:
  cap: 80%                 # of the power with every job computing; or in watts
  band: 4 MW               # this far over the cap, jobs are slowed as much as they can be
  delay: 1.5 s             # from drawing power to throttling it
  power_exponent: 1        # half the speed draws half the swing; 0 if throttling saves no power

run:
  duration: 20 min

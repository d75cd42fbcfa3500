# Which power limit gives most throughput from 150 MW? This curve is a calibration to the published
# choice, 960 W for about 10% more; put your own measurements in its place.
#   capsync run configs/provision.yaml -o limit.h5 && capsync plot limit.h5
models: [provision]

provision:
  budget: 150 MW
  facility_factor: 1.37    # cooling, network and losses
  host_power: 357 W        # for each GPU
  limits: [700 W, 800 W, 900 W, 960 W, 1000 W, 1100 W, 1200 W]
  speeds: [0.63, 0.76, 0.875, 0.9305, 0.95, 0.982, 1]    # or file: a table of the two

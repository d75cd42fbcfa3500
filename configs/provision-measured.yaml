# The second step. The GPUs that fit at 960 W are installed, and their racks turn out to draw less
# than planned. The limit can then rise, to the published 1,020 W if they draw 4.4% less.
#   capsync run configs/provision-measured.yaml
models: [provision]

provision:
  budget: 150 MW
  gpus: 83135
  measured_draw: 95.64%

# How well 4,096 nodes agree on the time, under each way of distributing it.
#   capsync run configs/clock.yaml && capsync show clock.h5 clock_spread clock_extreme
models: [clock]

clock:
  nodes: 4096
  fanout: 16               # nodes below one link share its asymmetry
  draws: 50                # any other clock key overrides the preset's value

sweep:
  clock.preset: [ntp_wan, ntp_lan, ptp, ptp_boundary]

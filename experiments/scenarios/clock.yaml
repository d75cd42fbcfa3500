# Each preset, as the cluster grows.
models: [clock]
clock: {draws: 50}
sweep:
  clock.preset: [ntp_wan, ntp_lan, ptp, ptp_boundary]
  clock.nodes: {from: 16, to: 4096, count: 5, scale: log}

# Throughput against the limit, on the calibrated curve, for three powers of the host.
models: [provision]
sweep:
  provision.host_power: [200 W, 357 W, 600 W]

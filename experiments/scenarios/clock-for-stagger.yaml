# Adaptive staggering as each rank's clock gets worse, beside fixed staggering, which reads none.
models: [stagger]
stagger: {jitter: 10 us, draws: 100}
clock: {preset: perfect}
sweep:
  stagger.policy: [fixed, adaptive]
  clock.chip_noise: {from: 10 ns, to: 10 ms, count: 25, scale: log}

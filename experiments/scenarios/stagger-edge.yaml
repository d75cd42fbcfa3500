# The edge of the default staggering, with little jitter.
models: [stagger]
stagger: {jitter: 2 us, view: 300 us}

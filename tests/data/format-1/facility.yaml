models: [stagger, clock, mix, provision]
mix: {transient: 1 d, duration: 1 d}
stagger: {draws: 20}

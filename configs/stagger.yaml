# Ranks that enter a collective together drop their power in microseconds. Slots spread that edge.
#   capsync run configs/stagger.yaml -o edge.h5 && capsync plot edge.h5
models: [stagger]

stagger:
  policy: adaptive         # wait only for what is left of the slot; or fixed, or none
  ranks: 512
  group: 8                 # slots
  step: 25 us              # between them
  jitter: 5 us             # in the ranks' arrival
  counts: [24, 96]         # a step has 24 collectives of 25 MiB,
  bytes: [25 MiB, 64 KiB]  # and 96 that are too small to hold back
  min_bytes: 5 MiB

clock:
  preset: ptp              # what an adaptive rank reads its lateness on

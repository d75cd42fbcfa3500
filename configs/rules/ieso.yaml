# IESO, market rule in draft.
# Second-hand: from a summary of November 2026, not from the operator's own text. Filters and tapers
# are capsync's choice. Check the rule in force; meeting this is no claim of compliance.
#   capsync assess configs/rules/ieso.yaml
limits:
  # Oscillation below line frequency: the lesser of +-2.5 MW and +-0.25%. The summary gives no window,
  # lower frequency or base for the percentage. Here that is the jobs' power with all computing.
  rule1: {measure: swing, max: 5 MW, window: 10 s, band: [0.1 Hz, 60 Hz]}
  rule2: {measure: swing, max: 0.5%, window: 10 s, band: [0.1 Hz, 60 Hz]}
  # Ramps: 20 MW a minute, and 5 MW in 15 s.
  rule3: {measure: change, max: 20 MW, window: 60 s}
  rule4: {measure: change, max: 5 MW, window: 15 s}

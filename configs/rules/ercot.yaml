# ERCOT, proposed.
# Second-hand: from a summary of November 2026, not from the operator's own text. Filters and tapers
# are capsync's choice. Check the rule in force; meeting this is no claim of compliance.
#   capsync assess configs/rules/ercot.yaml
limits:
  # Peak to peak in any rolling 5 s, of power filtered to the band.
  rule1: {measure: swing, max: 10 MW, window: 5 s, band: [0.1 Hz, 55 Hz]}

# LIPA, issued.
# Second-hand: from a summary of November 2026, not from the operator's own text. Filters and tapers
# are capsync's choice. Check the rule in force; meeting this is no claim of compliance.
#   capsync assess configs/rules/lipa.yaml
limits:
  # Zero to peak, averaged over two adjacent bins.
  rule1: {measure: line, max: 10 MW, window: 60 s, band: [0.1 Hz, 5 Hz]}
  rule2: {measure: line, max: 3.5 MW, window: 10 s, band: [5 Hz, 55 Hz]}
  # The sum of the bins.
  rule3: {measure: line_sum, max: 20 MW, window: 60 s, band: [0.1 Hz, 5 Hz]}
  # The change in any 60 s, taken here between any two times within it.
  rule4: {measure: swing, max: 20 MW, window: 60 s}

# ATC, planning criteria.
# Second-hand: from a summary of November 2026, not from the operator's own text. Filters and tapers
# are capsync's choice. Check the rule in force; meeting this is no claim of compliance.
#   capsync assess configs/rules/atc.yaml
limits:
  # The rule is on repeated changes in a sliding 5 s. Here a single one breaks it too.
  rule1: {measure: swing, max: 25 MW, window: 5 s}

# A 150 MW site: four switchboards of six panels, each with its own Dimmer, which slows the lowest
# priority first. The jobs are dealt out over the panels in turn.
#   capsync assess configs/site.yaml
#   capsync run configs/site.yaml -o site.h5 && capsync show site.h5 dde_domain_headroom
fleet:
  file: site.csv
  jitter: 2%

throttle:
  law: dimmer              # it polls a 7 s average every 3 s, unless the sensor keys say otherwise
  delay: 1 s
  max_slowdown: 20%
  power_exponent: 5

domains:
  - {name: site, cap: 150 MW}
  - {name: board, parent: site, count: 4, cap: 32 MW}
  - {name: panel, parent: board, count: 6, cap: 5.3 MW}    # six under each board

background:
  power: 18 MW             # cooling, network and storage

limits:
  swing: 40 MW
  ramp: 30 MW/s

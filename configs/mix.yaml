# Batch jobs fill the GPUs that inference leaves free. The power can stand behind a training fleet:
#   capsync run configs/mix.yaml -o mix.h5
#   capsync show mix.h5 mix_power_series --csv > load.csv
#   capsync run --set background.file=load.csv --set background.scale=400 --set background.start=2d
models: [mix]

mix:
  gpus: 250
  load: 81%                # of the GPUs are asked for, on average
  share: 30%               # of that is inference
  duration: 14 d

#!/bin/bash
# Runs a sweep as a Slurm array, and merges the shards when the array has ended:
#
#   configs/slurm-array.sh SCENARIO.yaml SHARDS [SBATCH OPTION]...
#   configs/slurm-array.sh map.yaml 32 --time=2:00:00 --cpus-per-task=16 --partition=cpu
#
# The shards and logs go in map-shards/, and the result is map.h5, both in the current folder.
# If time runs out, run the same command again: every shard goes on where it stopped.
# It uses the capsync on the PATH, or the one that CAPSYNC names.
#
#SBATCH --ntasks=1
#SBATCH --signal=B:USR1@60
set -euo pipefail

case ${1:-} in
--shard) # `exec`, or Slurm's warning of the time limit would stop at this shell
    exec "$2" run "$3" --shard "$SLURM_ARRAY_TASK_ID/$4" -o "$5/shard-%s.h5" ;;
--merge)
    exec "$2" merge -o "$3" "$4"/shard-*.h5 ;;
esac

if (($# < 2)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SCENARIO.yaml SHARDS [SBATCH OPTION]..." >&2
    exit 2
fi
scenario=$(realpath -- "$1") shards=$2
shift 2
capsync=$(command -v "${CAPSYNC:-capsync}") || { echo "capsync is not on the PATH" >&2; exit 2; }
name=$(basename "${scenario%.*}")
folder=$PWD/$name-shards

"$capsync" run "$scenario" --dry-run # a mistake shows now, and not after the wait in the queue
mkdir -p "$folder"
array=$(sbatch --parsable --job-name="$name" --array="0-$((shards - 1))" \
    --output="$folder/shard-%a.log" --open-mode=append "$@" \
    "$0" --shard "$capsync" "$scenario" "$shards" "$folder")
merge=$(sbatch --parsable --job-name="$name-merge" --output="$folder/merge.log" "$@" \
    --cpus-per-task=1 --dependency="afterany:${array%%;*}" \
    "$0" --merge "$capsync" "$PWD/$name.h5" "$folder")
echo "Submitted the array as job $array, and its merge into $name.h5 as job $merge"

#!/bin/bash
# Runs a sweep as a Slurm array, and merges the shards when the array has ended:
#
#   configs/slurm-array.sh SCENARIO.yaml SHARDS [--gpu[=NAME]] [SBATCH OPTION]...
#   configs/slurm-array.sh map.yaml 32 --time=2:00:00 --cpus-per-task=16 --partition=cpu
#   configs/slurm-array.sh map.yaml 8 --gpu --gpus=1 --cpus-per-task=16
#
# The shards and logs go in map-shards/, and the result is map.h5, both in the current folder.
# If time runs out, run the same command again: every shard goes on where it stopped.
# It uses the capsync on the PATH, or the one that CAPSYNC names.
#
#SBATCH --ntasks=1
#SBATCH --signal=B:USR1@60
set -euo pipefail

case ${1:-} in
--shard)
    cd "$5" # in -o, a %s in the folder's name would be taken for the shard's number
    # Without `exec`, Slurm's warning of the time limit would stop at this shell.
    exec "$2" run "$3" --shard "$SLURM_ARRAY_TASK_ID/$4" -o "shard-%s.h5" "${@:6}" ;;
--merge)
    exec "$2" merge -o "$3" "$4"/shard-*.h5 ;;
esac

if (($# < 2)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SCENARIO.yaml SHARDS [--gpu[=NAME]] [SBATCH OPTION]..." >&2
    exit 2
fi
scenario=$(realpath -- "$1") shards=$2
shift 2
gpu=() options=()
for option in "$@"; do
    case $option in
    --gpu | --gpu=*) gpu=("$option") ;;
    *) options+=("$option") ;;
    esac
done
set -- "${options[@]}"
capsync=$(command -v "${CAPSYNC:-capsync}") || { echo "capsync is not on the PATH" >&2; exit 2; }
[[ $capsync == /* ]] || capsync=$PWD/$capsync # the jobs run in another folder
name=${scenario##*/}
name=${name%.*}
folder=$PWD/$name-shards
logs=${folder//%/%%} # sbatch reads %% as %, and has no such escape for a backslash
if [[ $folder == *\\* ]]; then
    echo "Slurm cannot write logs in '$folder', which has a backslash in it" >&2
    exit 2
fi

# A mistake shows now, and not after the wait in the queue. This node's memory says nothing of the
# compute nodes'. `run` refuses an output with %s in its name, so another name stands in for that.
"$capsync" run "$scenario" --dry-run --memory none -o "${name//%s/%S}.h5" "${gpu[@]}"
mkdir -p "$folder"
array=$(sbatch --parsable --job-name="$name" --array="0-$((shards - 1))" \
    --output="$logs/shard-%a.log" --open-mode=append "$@" \
    "$0" --shard "$capsync" "$scenario" "$shards" "$folder" "${gpu[@]}")
# The last --array overrides the user's, however spelt, and SBATCH_ARRAY_INX, so one merge runs.
merge=$(sbatch --parsable --job-name="$name-merge" --output="$logs/merge.log" --open-mode=append "$@" \
    --array=0 --cpus-per-task=1 --dependency="afterany:${array%%;*}" \
    "$0" --merge "$capsync" "$PWD/$name.h5" "$folder")
echo "Submitted the array as job $array, and its merge into $name.h5 as job $merge"

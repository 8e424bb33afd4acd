#!/usr/bin/env bash
# Runs `chunkproof run` as a Slurm array job, then merges the shards in a second job, and exits as the merge did.
#
#   tools/slurm/parity.sh SHARDS FOLDER [arguments of chunkproof run]...
#
# FOLDER must be new. It, the working folder and `chunkproof` must be at the same paths on every node.
# Choose a partition, account and time limit with sbatch's own variables, such as SBATCH_PARTITION.
#
#SBATCH --job-name=chunkproof
#SBATCH --ntasks=1
set -euo pipefail

case ${1:-} in
--shard)
    exec chunkproof run "${@:3}" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
        --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --out "$2/shard-$SLURM_ARRAY_TASK_ID"
    ;;
--merge)
    exec chunkproof report merge "$2"/shard-*/ --out "$2/merged"
    ;;
esac

if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS FOLDER [arguments of chunkproof run]..." >&2
    exit 2
fi
shards=$1 folder=$2
# In a folder used before, an old shard could stand in for one that never ran.
mkdir -- "$folder" || exit 2

array=$(sbatch --parsable --array="1-$shards" --cpus-per-task="${CPUS:-1}" --output="$folder/shard-%a.log" \
    "$0" --shard "$folder" "${@:3}") || exit 2
# `afterany`, since a shard that finds a difference exits 1. The merge itself refuses a missing shard.
status=0
sbatch --wait --dependency="afterany:${array%%;*}" --output="$folder/merged.log" "$0" --merge "$folder" || status=$?
cat -- "$folder/merged.log" || exit 2
# Without the merged report there is no verdict, whatever Slurm says of a cancelled job.
[[ -f $folder/merged/report.json ]] || exit 2
exit "$status"

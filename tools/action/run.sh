#!/usr/bin/env bash
# The Action's second step: runs or merges, sets the outputs, and exits as chunkproof did.
set -euo pipefail

if [[ $MERGE && -z $CANDIDATE$KNOWN$SHARD$ARGS ]]; then
    command=(report merge "$MERGE"/*/)
elif [[ $CANDIDATE && -z $MERGE ]]; then
    command=(run --candidate "$CANDIDATE" ${KNOWN:+--known "$KNOWN"} ${SHARD:+--shard "$SHARD"})
    while read -r argument; do
        [[ -z $argument ]] || command+=("$argument")
    done <<<"${ARGS//$'\r'/}"
else
    # With no candidate chunkproof would test itself, and the gate would pass.
    echo "::error::Give the chunkproof action either a candidate, or merge with no option of a run."
    exit 2
fi

status=0
chunkproof "${command[@]}" --out "$OUT" || status=$?
if ((status < 2)); then
    jq -r '"verdict=\(.verdict)", "sha256=\(.sha256)"' "$OUT/report.json" >>"$GITHUB_OUTPUT"
fi
exit "$status"

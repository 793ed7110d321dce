#!/bin/sh
# Usage: check.sh [FILE...]
# Joins each FILE (by default, every example) to the theory that it imports, and runs Lean on the result.
set -eu
here=$(dirname "$0")
joined=$(mktemp)
trap 'rm -f "$joined"' EXIT
[ $# -gt 0 ] || set -- "$here"/examples/*.lean

for file; do
    # The theory files are in dependency order, so one backward pass finds every import.
    chain=
    imports=$(grep '^import ' "$file")
    for name in Finite Family Farkas Copies Rules Problem Basic; do
        if echo "$imports" | grep -qx "import $name"; then
            chain="$name $chain"
            imports=$(echo "$imports"; sed -n '/^import /p' "$here/$name.lean")
        fi
    done
    { for name in $chain; do cat "$here/$name.lean"; done; cat "$file"; } | grep -v '^import ' >"$joined"
    "${LEAN:-lean}" -DwarningAsError=true "$joined"
    echo "accepted: $file"
done

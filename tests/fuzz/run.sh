#!/bin/sh
# Fuzzes one target from its seeds, among them every past finding: sh run.sh PROGRAM SECONDS
set -eu

name=$(basename "$1")
mkdir -p "$1.corpus"
if "$1" -max_total_time="$2" -seed=1 -max_len=4096 -timeout=20 -artifact_prefix="$1-" \
    -print_final_stats=1 "$1.corpus" "tests/fuzz/seeds/$name" >"$1.log" 2>&1; then
    echo "$name: $(sed -n 's/^stat::number_of_executed_units: *//p' "$1.log") runs, no finding"
else
    tail -n 40 "$1.log"
    exit 1
fi

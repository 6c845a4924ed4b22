#!/usr/bin/env bash
# The wait for each lab's verdict after an edit, as a ratio to a bare nvcc compile and link made just before it.
set -euo pipefail
cd "$(dirname "$0")/../../.."
nvcc=${1:-nvcc} out=build/benchmarks
mkdir -p $out

seconds() {
  local start=$EPOCHREALTIME
  "$@" >/dev/null
  awk "BEGIN { print $EPOCHREALTIME - $start }"
}

for solution in solutions/*/; do
  lab=$(basename "$solution")
  build/bin/clinic check "$lab" --source "$solution" >/dev/null # so that the driver and the suite are cached
  rm -rf $out/edited
  cp -r "$solution" $out/edited
  for file in "$out"/edited/*.cu "$out"/edited/*.c; do
    if [[ -f $file ]]; then echo "/* edited at $EPOCHREALTIME */" >>"$file"; fi
  done
  bare=$(seconds "$nvcc" grader/tools/benchmarks/kernels.cu -o $out/bare)
  echo "$lab $(seconds build/bin/clinic check "$lab" --source $out/edited) $bare"
done | awk '{ print $0, $2 / $3 }' | sort -k4g | awk '
  BEGIN { printf "%-20s %10s %10s %7s\n", "wall s", "verdict", "bare nvcc", "ratio" }
  { printf "%-20s %10.1f %10.1f %7.2f\n", $1, $2, $3, $4; ratios[NR] = $4 }
  END { printf "median %.2f, slowest %.2f\n", (ratios[int((NR + 1) / 2)] + ratios[int(NR / 2) + 1]) / 2, ratios[NR] }'

#!/usr/bin/env bash
# Grades classes of distinct dot-product submissions, of 30 and 300 or of the sizes given. While each is graded,
# every tenth of its submissions also gets a plain `clinic check`, at even intervals, as the peer.
#
# CPU time comes from perf, since the kernel credits nobody with that of a process which dies with its sandbox.
# Memory is the peak of the largest process, and that of the grader alone in a run with nothing left to check.
set -euo pipefail
cd "$(dirname "$0")/../.."
(($#)) || set -- 30 300
out=build/benchmarks/class
export CLINIC_CACHE=$PWD/$out/cache

# Takes a file for the figure, and then a command, which may fail as a check does.
cpu_seconds() {
  perf stat -x, -e task-clock -o "$1.perf" -- "${@:2}" >/dev/null || (($? == 1))
  awk -F, '/task-clock/ { print $1 / 1000 }' "$1.perf" >>"$1"
}

# In turn the solution, one with a bug left in, and the starter; a name that differs makes each compile anew.
make_class() {
  local folder=$1 i
  for ((i = 0; i < $2; i++)); do
    mkdir -p "$folder/s$i"
    case $((i % 3)) in
    0) cat solutions/dot-product/dot.cu ;;
    1) sed 's/ + (r < n % ranks ? 1 : 0)//' solutions/dot-product/dot.cu ;;
    2) cat labs/dot-product/dot.cu ;;
    esac | sed "s/my_sum/sum_$2_$i/g" >"$folder/s$i/dot.cu"
  done
}

count_results() { find "$1/store/results" -name '*.json' 2>/dev/null | wc -l; }

rm -rf $out
mkdir -p $out
build/bin/clinic check dot-product --source solutions/dot-product >/dev/null # caches the driver and the suite
printf '%8s %10s %12s %12s %7s %14s %12s\n' students 'CPU s' 's each' 's a check' ratio 'largest MiB' 'grader MiB'
for size in "$@"; do
  here=$out/$size
  make_class "$here/class" "$size"
  grade=(build/bin/clinic-class grade "$here/class" --out "$here/out" --lab dot-product --seed 1)
  cpu_seconds "$here/graded" /usr/bin/time -q -f %M -o "$here/largest" "${grade[@]}" &
  grading=$!
  for ((i = 0; i < size; i += 10)); do
    while (($(count_results "$here/out") <= i)) && kill -0 $grading 2>/dev/null; do sleep 1; done
    cpu_seconds "$here/checked" build/bin/clinic check dot-product --source "$here/class/s$i" --seed 1
  done
  wait $grading
  /usr/bin/time -q -f %M -o "$here/grader" "${grade[@]}" >/dev/null
  marks=$(awk -F, 'NR > 1 && $2 != ""' "$here/out/grades.csv" | wc -l)
  ((marks == size)) || { echo "only $marks of $size were graded" >&2 && exit 1; }
  awk -v size="$size" -v all="$(<"$here/graded")" -v largest="$(<"$here/largest")" -v grader="$(<"$here/grader")" '
    { checks += $1 }
    END { printf "%8d %10.0f %12.2f %12.2f %7.2f %14.0f %12.0f\n", size, all, all / size, checks / NR,
                 all / size / (checks / NR), largest / 1024, grader / 1024 }' "$here/checked"
done

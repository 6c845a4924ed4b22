#!/usr/bin/env bash
# Compares the model's times with those that a card gave for the same kernels. Usage: accuracy.sh CARD [SET]
set -euo pipefail
cd "$(dirname "$0")/../../.."
card=$1 set=${2:-unseen} here=grader/tools/calibrate
measured=$here/measured/$card-$set.tsv
if [[ ! -f $measured ]]; then
  echo "There are no times from the card \"$card\". On a machine that has it, run: make calibrate CARD=$card" >&2
  exit 2
fi

# Each line is a family, a name, the modelled microseconds and the measured ones.
build/bin/clinic run --card "$card" --time-limit 600 "$here/$set.cu" | paste - <(cut -f3 "$measured") | awk -F'\t' '
  BEGIN { printf "%-28s %12s %12s %7s\n", "microseconds", "modelled", "measured", "ratio" }
  {
    printf "%-28s %12.1f %12.1f %7.2f\n", $1 ", " $2, $3, $4, $3 / $4
    family[NR] = $1; name[NR] = $2; model[NR] = $3; card[NR] = $4
    error = $3 > $4 ? $3 / $4 : $4 / $3
    within += error <= 2
    for (i = NR; i > 1 && errors[i - 1] > error; i--) errors[i] = errors[i - 1]
    errors[i] = error
  }
  END {
    for (a = 1; a <= NR; a++) for (b = 1; b <= NR; b++) {
      if (card[a] < 1.5 * card[b]) continue
      right = model[a] > model[b]
      pairs++; ordered += right
      if (family[a] != family[b]) continue
      related++; related_ordered += right
      if (!right) print "in the wrong order: " family[a] ", " name[a] " and " name[b]
    }
    printf "median error %.2f, worst %.2f, and %d of %d within a factor of 2\n",
      (errors[int((NR + 1) / 2)] + errors[int(NR / 2) + 1]) / 2, errors[NR], within, NR
    printf "pairs that differ by 1.5 times and are in the right order: %d of %d within families, %d of %d in all\n",
      related_ordered, related, ordered, pairs
  }'

#!/usr/bin/env bash
# Measures this machine's GPU: writes its card's file, and its times for the three sets of kernels.
# Usage: calibrate.sh NVCC NAME
set -euo pipefail
cd "$(dirname "$0")/../../.."
nvcc=$1 name=$2 here=grader/tools/calibrate out=build/calibrate
if [[ ! $name =~ ^[a-z0-9-]+$ ]]; then
  echo "calibrate: a card's name has small letters, digits and hyphens, as in CARD=rtx-4090" >&2
  exit 2
fi
mkdir -p $out
for program in calibrate fitted classics unseen; do "$nvcc" -arch=native -O2 $here/$program.cu -o $out/$program; done
$out/calibrate >$out/card.json
for set in fitted classics unseen; do $out/$set 15 >"$here/measured/$name-$set.tsv"; done
cp $out/card.json "grader/rank/sim/time/cards/$name.json"
echo "Wrote grader/rank/sim/time/cards/$name.json. Use it with --card $name. For its error: make benchmark-time CARD=$name"

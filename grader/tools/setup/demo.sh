#!/usr/bin/env bash
# Shows a lab's starter being diagnosed, and then a cured copy passing, where there is one. It changes no file
# in labs/. A release without the lab shows its own first lab.
set -euo pipefail
lab=${1:?usage: demo.sh LAB}
[[ -d labs/$lab ]] || lab=$(head -n 1 labs/course.txt)

echo "== The starter, in labs/$lab =="
status=0
build/bin/clinic check "$lab" || status=$?
((status <= 1)) || exit "$status"

if [[ -d solutions/$lab ]]; then
  echo
  echo "== A cured copy, in solutions/$lab =="
  build/bin/clinic check "$lab" --source "solutions/$lab"
fi

echo
echo "Your turn: read handouts/$lab.md, then: cd labs/$lab && make check"

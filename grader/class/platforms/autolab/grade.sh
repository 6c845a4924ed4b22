#!/usr/bin/env bash
# Grades all that Autolab has put into the working folder beside its own two files, and prints the scores last.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
trap 'rm -rf "$here"' EXIT
mkdir "$here/submission"
tar -c --exclude=./Makefile --exclude=./autograde.tar . | tar -x -C "$here/submission"
echo "The grader could not start, so there is no score. Please tell your instructor." >"$here/results"
/opt/kernel-clinic/build/bin/clinic-class autograde "$here/settings" "$here/submission" "$here/results" ||
  echo "The grader failed with status $?."
cat "$here/results"

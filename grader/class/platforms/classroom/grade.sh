#!/usr/bin/env bash
# Grades the repository that it is in, as root, and adds the result to a workflow's outputs. Usage: grade.sh OUTPUTS_FILE
set -euo pipefail
here=$(realpath "$(dirname "$0")") kit=/opt/kernel-clinic
[[ -x $kit/build/bin/clinic-class ]] || bash "$here/install.sh" $kit

# The grader's own copy of the starter must not be taken for the student's work.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/submission"
tar -c -C "$here/../.." --exclude=./.git --exclude=./.github . | tar -x -C "$work/submission"
$kit/build/bin/clinic-class autograde "$here/settings" "$work/submission" "$work/results.json" ||
  echo "The grader failed with status $?. The results hold what it had finished." >&2
echo "result=$(base64 -w0 "$work/results.json")" >>"$1"

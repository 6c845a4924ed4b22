#!/usr/bin/env bash
# PrairieLearn runs this, as root, for each submission. Students' code runs as nobody, who cannot reach the results.
set -euo pipefail
results=/grade/results/results.json
mkdir -p /grade/results

# This stands if the grader cannot even start.
echo '{"gradable": false, "message": "The grader could not start. Please tell your instructor."}' >$results

# The files may belong to a user of the host, who must still be able to read the results.
modes=$(stat -c '%a' /grade)
trap 'chmod "$modes" /grade' EXIT
chmod 700 /grade
/opt/kernel-clinic/build/bin/clinic-class autograde /grade/tests/settings /grade/student $results ||
  echo "The grader failed with status $?. The results hold what it had finished." >&2

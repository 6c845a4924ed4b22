#!/usr/bin/env bash
# Gradescope runs this, as root, for each submission. Students' code runs as nobody, who cannot reach the results.
set -euo pipefail

mkdir -p /autograder/results
chown root /autograder /autograder/results
chmod go-w /autograder
chmod 700 /autograder/source /autograder/results
exec /autograder/kit/build/bin/clinic-class autograde /autograder/source/settings /autograder/submission \
  /autograder/results/results.json

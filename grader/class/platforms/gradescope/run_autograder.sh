#!/usr/bin/env bash
# Gradescope runs this, as root, for each submission. Students' code runs as nobody, who cannot reach the results.
set -euo pipefail
results=/autograder/results/results.json

mkdir -p /autograder/results
# This stands if the grader cannot even start.
cat >$results <<'END'
{"score": 0, "extra_data": {"graded": false},
 "output": "This is not your mark: the grader could not start. Please tell your instructor."}
END
chown root /autograder /autograder/results
chmod go-w /autograder
chmod 700 /autograder/source /autograder/results
/autograder/kit/build/bin/clinic-class autograde /autograder/source/settings /autograder/submission $results ||
  echo "The grader failed with status $?. The results hold what it had finished." >&2

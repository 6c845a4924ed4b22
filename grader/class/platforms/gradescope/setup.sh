#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the autograder's image.
set -euo pipefail
bash /autograder/source/install.sh /autograder/kit
chmod a+x /autograder
chmod 700 /autograder/source

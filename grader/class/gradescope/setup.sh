#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the autograder's image. It builds the kit, fetching what is missing.
set -euo pipefail
kit=/autograder/kit

mkdir -p $kit
tar -xzf /autograder/source/kit.tar.gz --no-same-owner -C $kit
cp -r /autograder/source/labs $kit/
cd $kit
grader/tools/setup/setup.sh make setpriv:util-linux
make instructor SANDBOX=

# Students' code runs as nobody, who needs the kit's programs and may read nothing of the lab.
chmod a+x /autograder
chmod -R a+rX,go-w $kit
chmod 700 /autograder/source $kit/labs

#!/usr/bin/env bash
# Builds the kit from the kit.tar.gz beside this script, as root, and fetches what is missing. Usage: install.sh FOLDER
set -euo pipefail
kit=$1
mkdir -p "$kit"
tar -xzf "$(dirname "$0")/kit.tar.gz" --no-same-owner -C "$kit"
cd "$kit"
grader/tools/setup/setup.sh make setpriv:util-linux
make instructor SANDBOX=

# Students' code runs as another user, who needs the kit's programs.
chmod -R a+rX,go-w .

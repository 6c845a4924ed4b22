#!/usr/bin/env bash
# Prints the man page: clinic.1, with the commands as `clinic --help` gives them.
set -euo pipefail
commands() {
  build/bin/clinic --help | sed -E -e '/^Exit status/,$d' -e 's/\\/\\e/g; s/-/\\-/g' |
    awk '/^clinic / { print (form ? ".TQ" : ".TP"); print ".B " $0; form = 1; next }
         /^ +\[/    { sub(/^ +/, ""); print ".TQ"; print ".B \\&\\ \\ " $0; next }
         NF         { sub(/^ +/, ""); print "\\&" $0; form = 0 }'
}
sed -e "s/@VERSION@/$(build/bin/clinic --version)/" -e '/^@COMMANDS@$/{r /dev/stdin' -e 'd}' \
  grader/tools/ship/clinic.1 < <(commands)

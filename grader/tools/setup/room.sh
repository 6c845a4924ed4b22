# shellcheck shell=bash disable=SC2154
# For setup.sh: a full disk or a limit of the shell makes a sound tool fail its trial, and another tool is no cure.
# The doctor asks the same, but it cannot be built until these hold.

# Takes ulimit's option, the least that will do in ulimit's own unit, and what the limit is on.
require_limit() {
  local limit cure="ulimit -S -$1 hard"
  limit=$(ulimit -S "-$1")
  [[ $limit != unlimited ]] && ((limit < $2)) || return 0
  [[ $limit != "$(ulimit -H "-$1")" ]] ||
    cure="take \`ulimit -$1\` out of your shell's start-up files and open a new terminal, or ask an administrator"
  fail "the limit on $3 (ulimit -$1) is $limit, and set-up needs $2."$'\n'"The cure: $cure"
}

# Takes a folder, and how many MiB must fit there.
has_room() { [[ -w $1 ]] && (($(df -Pk -- "$1" | awk 'END { print $2 ? $4 : 2 ^ 30 }') >= $2 * 1024)); }

# Takes how many MiB must fit in the largest file, in the folder for temporary files, and in build/.
require_room() {
  local temporary=${TMPDIR:-/tmp}
  require_limit f $(($1 * 1024)) "the size of a file, in KiB"
  require_limit n 48 "open files"
  has_room "$temporary" "$2" ||
    fail "the folder for temporary files, $temporary (TMPDIR), is missing, read-only or has under $2 MiB free.
The cure: free some space there, or use another disk: mkdir -p ~/tmp && export TMPDIR=~/tmp"
  has_room build "$3" || fail "the kit's folder is read-only or has under $3 MiB free.
The cure: free some space there, or move the kit to another disk"
}

memory_is_limited() { [[ $(ulimit -v) != unlimited || $(ulimit -d) != unlimited ]]; }

shared_memory_is_short() { [[ -e /dev/shm ]] && ! has_room /dev/shm 8; }

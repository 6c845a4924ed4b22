# shellcheck shell=bash
# For setup.sh: trying a tool on a tiny program. Each kind of tool has a function that succeeds if the tool works,
# and otherwise leaves the reason in $fault.

trials=build/trials
# shellcheck disable=SC2034
trial_sources=$(dirname "$0")/trials
fault=

reject() {
  # shellcheck disable=SC2034
  fault=$*
  return 1
}

# Takes what it means if the command fails, and the command, whose output is left in $said. It runs apart from
# what the user's shell may have set wrongly, since another tool would be no cure for that: `make doctor` has one.
attempt() {
  local meaning=$1 complaint
  said=$(env -u NVCC_PREPEND_FLAGS -u NVCC_APPEND_FLAGS -u LD_PRELOAD LC_ALL=C TMPDIR=$trials \
    timeout --kill-after=10 300 "${@:2}" 2>&1 </dev/null) && return
  complaint=$(grep -i -m 1 -E 'error|fatal|cannot' <<<"$said" || head -n 1 <<<"$said")
  reject "$meaning${complaint:+ ($complaint)}"
}

is_at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }

# Takes a tool's version, and the oldest that works.
is_new_enough() {
  [[ -n $1 ]] || reject "it does not tell its version" || return
  is_at_least "$1" "$2" || reject "it is version $1, and the kit needs $2 or later"
}

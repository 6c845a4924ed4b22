# shellcheck shell=bash
# For setup.sh: finding programs and libraries, and installing with apt those that are missing.

fail() {
  echo "setup: $*" >&2
  exit 2
}

have() { command -v "$1" >/dev/null; }

# A need is PROGRAM, HEADER.h, MODULE.pc or /FILE, with :PACKAGE where Debian's package has another name.
is_met() {
  case $1 in
  /*) [[ -e $1 ]] ;;
  *.h) gcc -E -include "$1" -x c /dev/null >/dev/null 2>&1 ;;
  *.pc) pkg-config --cflags --libs "${1%.pc}" >/dev/null 2>&1 ;;
  *) have "$1" ;;
  esac
}

missing_packages() {
  local need
  for need in "$@"; do is_met "${need%:*}" || echo "${need#*:}"; done
}

# A target that needs more than the labs do gives its own advice in WITHOUT_ROOT.
without_root=${WITHOUT_ROOT:-"Without root, conda-forge has all that the labs need:
  micromamba create -f environment.yml && micromamba run -n kernel-clinic make setup"}

install_packages() {
  local sudo=()
  (($#)) || return 0
  [[ $* != *-dev* || $(gcc -dumpmachine 2>/dev/null) != *-conda-* ]] ||
    fail "the gcc on PATH is conda's, which cannot use what apt installs, and it lacks these (the names are Debian's): $*
Leave conda's environment and run make setup, or add them to it.
$without_root"
  have apt-get || fail "install these (the names are Debian's), then run make again: $*"$'\n'"$without_root"
  echo "setup: installing with apt: $*"
  if ((EUID != 0)); then
    have sudo || fail "there is no sudo here. Ask an administrator to run: apt-get install $*"$'\n'"$without_root"
    echo "setup: sudo is asked for this step only"
    sudo=(sudo)
  fi
  "${sudo[@]}" apt-get update -qq || echo "setup: apt's lists could not be refreshed; trying the old ones"
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" \
    >/dev/null || fail "apt could not install: $*"$'\n'"$without_root"
}

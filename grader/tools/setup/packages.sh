# shellcheck shell=bash
# For setup.sh: finding programs and libraries, and getting from apt those that are missing.

# Small libraries that were unpacked without root. The kit's compiler flags name this folder.
unpacked=build/unpacked

say() { echo "setup: $*" >&2; }

fail() {
  say "$@"
  exit 2
}

have() { command -v "$1" >/dev/null; }

# A need is PROGRAM, HEADER.h, MODULE.pc or /FILE, with :PACKAGE where Debian's package has another name.
is_met() {
  case $1 in
  /*) [[ -e $1 ]] ;;
  *.h) gcc -E -isystem $unpacked/include -include "$1" -x c /dev/null >/dev/null 2>&1 ;;
  *.pc) pkg-config --cflags --libs "${1%.pc}" >/dev/null 2>&1 ;;
  *) have "$1" ;;
  esac
}

# A target that needs more than the labs do gives its own advice in WITHOUT_ROOT.
without_root=${WITHOUT_ROOT:-"Without root, conda-forge has all that the labs need:
  micromamba create -f environment.yml && micromamba run -n kernel-clinic make setup"}

is_root() { [[ $(id -u) == 0 ]]; }

# A cluster has sudo too, so having it is not enough.
is_administrator() {
  is_root || { have sudo && { [[ " $(id -nG) " =~ \ (sudo|admin|wheel)\  ]] || sudo -n true 2>/dev/null; }; }
}

gcc_is_condas() { [[ $(gcc -dumpmachine 2>/dev/null) == *-conda-* ]]; }

as_root() { if is_root; then "$@"; else sudo "$@"; fi; }

refresh_apt() {
  [[ -z ${apt_is_fresh:-} ]] || return 0
  is_root || say "sudo is asked for apt only"
  as_root apt-get update -qq || say "apt's lists could not be refreshed; trying the old ones"
  apt_is_fresh=yes
}

install_packages() {
  (($#)) || return 0
  [[ $* != *-dev* ]] || ! gcc_is_condas ||
    fail "the gcc on PATH is conda's, which cannot use what apt installs, and it lacks these (the names are Debian's): $*
Leave conda's environment and run make setup, or add them to it.
$without_root"
  have apt-get || fail "install these (the names are Debian's), then run make again: $*"$'\n'"$without_root"
  is_administrator ||
    fail "installing takes root. Ask an administrator to run: apt-get install $*"$'\n'"$without_root"
  say "installing with apt: $*"
  refresh_apt
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null ||
    fail "apt could not install: $*"$'\n'"$without_root"
}

# Unpacks one package, without those that it depends on, into a folder. It needs no root: where the machine's
# lists of packages are missing or stale, apt reads new ones into a scratch folder.
unpack_package() (
  local package=$1 folder=$2 scratch
  have apt-get && have dpkg-deb && mkdir -p "$folder" && folder=$(realpath "$folder") || exit
  scratch=$(mktemp -d) || exit
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" && mkdir -p lists/partial || exit
  local own_lists=(-qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch")
  apt-get -qq download "$package" >/dev/null 2>&1 ||
    { apt-get "${own_lists[@]}" update >/dev/null 2>&1; apt-get "${own_lists[@]}" download "$package"; } || exit
  dpkg-deb --extract ./*.deb "$folder"
)

# Keeps the headers and the static library alone, so that what is linked with it needs nothing more when it runs.
unpack_library() {
  local header=$1 package=$2 tree=$unpacked/$2
  say "unpacking $package into $unpacked, which needs no root"
  unpack_package "$package" "$tree" && [[ -f $tree/usr/include/$header ]] || return
  mkdir -p $unpacked/lib
  find "$tree" -name '*.a' -exec cp -t $unpacked/lib {} +
  cp -r "$tree/usr/include" $unpacked/
  rm -rf "$tree"
}

# Meets the needs that are its arguments.
provide() {
  local need packages=()
  for need in "$@"; do
    is_met "${need%:*}" && continue
    if [[ $need == *.h:* ]] && { gcc_is_condas || ! is_administrator; }; then
      unpack_library "${need%:*}" "${need#*:}" && continue
    fi
    packages+=("${need#*:}")
  done
  install_packages "${packages[@]}"
}

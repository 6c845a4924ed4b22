# shellcheck shell=bash disable=SC2154
# For setup.sh: choosing $cc and $cxx. They must be a pair, since each version of gcc has its own ASan.

oldest_gcc=11
newest_imaginable_gcc=30

# Takes the ending of the pair's names, such as -13.
gcc_works() {
  local c=gcc$1 cplusplus=g++$1 version
  version=$("$c" -dumpversion 2>/dev/null)
  is_new_enough "$version" $oldest_gcc || return
  [[ $("$cplusplus" -dumpversion 2>/dev/null) == "$version" ]] || reject "$cplusplus is of another version" || return
  local flags=("-fsanitize=address,undefined" -fopenmp)
  attempt "it cannot compile" "$c" -std=c17 "${flags[@]}" -c "$trial_sources/sanitized.c" -o "$trials/sanitized.o" &&
    attempt "it cannot link its sanitizers" "$cplusplus" "${flags[@]}" -no-pie "$trials/sanitized.o" -o "$trials/sanitized" ||
    return
  # No compiler's ASan starts under a limit on memory, which a login node may have and its compute nodes not.
  memory_is_limited ||
    attempt "its programs do not start" env ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0 "$trials/sanitized"
}

take_gcc() {
  have "gcc$1" && have "g++$1" || return
  gcc_works "$1" || { say "cannot use $(command -v "gcc$1"): $fault" && return 1; }
  # shellcheck disable=SC2034
  cc=$(command -v "gcc$1") cxx=$(command -v "g++$1")
}

# Takes the newest version that will do. One that is there comes before one that apt must install.
take_numbered_gcc() {
  local version
  for ((version = $1; version >= oldest_gcc; version--)); do
    take_gcc "-$version" && return
  done
  have apt-get && is_administrator || return
  refresh_apt
  for version in $(apt-cache pkgnames g++- | sed -nE 's/^g\+\+-([0-9]+)$/\1/p' | sort -rn); do
    if ((version >= oldest_gcc && version <= $1)) && ! have "g++-$version"; then
      install_packages "g++-$version"
      take_gcc "-$version"
      return
    fi
  done
  return 1
}

choose_gcc() {
  take_gcc "" || take_numbered_gcc $newest_imaginable_gcc ||
    fail "the kit needs gcc and g++ $oldest_gcc or later, with their sanitizers."$'\n'"$without_root"
}

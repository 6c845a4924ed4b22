# shellcheck shell=bash disable=SC2154
# For setup.sh: choosing $mpiexec and the flags of the library that goes with it, and fetching MPICH if none works.
# apt's is not installed: Ubuntu 24.04's makes every process rank 0 of 1.

oldest_mpich=4.0
pinned_mpich=5.0.2
own_mpich=build/mpich

# Prints MPICH's own copy of a tool, even where the plain name belongs to another MPI.
mpich_tool() {
  local name=$1 question=$2 mark=$3 candidate
  while read -r candidate; do
    if [[ $("$candidate" "$question" 2>&1 </dev/null) == *"$mark"* ]]; then
      echo "$candidate"
      return
    fi
  done < <(type -aP "$name" "$name.mpich")
  return 1
}

mpich_version() { "$1" -v 2>/dev/null | sed -n 's/.*for MPICH version //p'; }

# The ranks start as toolchain_mpiexec() starts them: on this machine, whatever its network and its batch system.
two_ranks_meet() {
  attempt "an MPI program does not build" "$cc" "${mpi_includes[@]/#/-I}" "$trial_sources/ranks.c" -o "$trials/ranks" \
    ${mpi_library:+"$mpi_library" "-Wl,--disable-new-dtags,-rpath,${mpi_library%/*}"} "${mpi_libs[@]}" || return
  if shared_memory_is_short; then
    say "no MPICH can be tried, since /dev/shm is full or read-only. Ask \`make doctor\`, and then run \`make setup\`"
    return
  fi
  attempt "two ranks do not start" env UCX_TLS=self,sm FI_TCP_IFACE=lo FI_SOCKETS_IFACE=lo UCX_LOG_LEVEL=error \
    HWLOC_PLUGINS_PATH= HWLOC_COMPONENTS=no_os,stop MPIR_CVAR_CH4_CMA_ENABLE=0 \
    "$mpiexec" -launcher fork -hosts localhost -localhost 127.0.0.1 -n 2 "$trials/ranks" || return
  [[ $said == *"reached 2"* ]] || reject "it makes every process rank 0 of 1"
}

take_mpich_on_path() {
  local mpicc word
  mpicc=$(mpich_tool mpicc -v "for MPICH") && mpiexec=$(mpich_tool mpiexec --version HYDRA) || return
  # mpicc's flags are split by use, because nvcc refuses most of them.
  mpi_includes=() mpi_libs=() mpi_library=
  for word in $("$mpicc" -show); do
    case $word in
    -I*) mpi_includes+=("${word#-I}") ;;
    -L* | -l* | -Wl,*) mpi_libs+=("$word") ;;
    esac
  done
  is_new_enough "$(mpich_version "$mpicc")" $oldest_mpich && two_ranks_meet && return
  say "cannot use the MPICH of $mpiexec: $fault"
  return 1
}

# pip would leave out the wheel's lib folder if it installed into a folder of ours, so the wheel is unzipped.
fetch_mpich() {
  local partial=$own_mpich.partial
  require_room 64 32 64
  say "fetching MPICH $pinned_mpich from PyPI into $own_mpich"
  rm -rf $partial
  run_pip download --no-deps --dest $partial "mpich==$pinned_mpich" ||
    fail "pip could not fetch MPICH. Check the network, or put a working MPICH $oldest_mpich or later on PATH"
  python3 -m zipfile --extract $partial/*.whl $partial
  chmod +x $partial/*.data/data/bin/*
  mv $partial/*.dist-info/licenses $partial/*.data/data/
  rm -rf $own_mpich
  mv $partial/*.data/data $own_mpich
  rm -rf $partial
  say "to start a program by hand, use $own_mpich/bin/mpiexec"
}

choose_mpich() {
  # The kit's own may be on PATH too, and must still be recorded by paths that can move.
  [[ ! $(command -v mpiexec) -ef $own_mpich/bin/mpiexec ]] && take_mpich_on_path && return
  [[ $(mpich_version $own_mpich/bin/mpicc) == "$pinned_mpich" ]] || fetch_mpich
  mpiexec=$own_mpich/bin/mpiexec mpi_includes=("$own_mpich/include") mpi_libs=()
  mpi_library=$own_mpich/lib/libmpi.so.12 # by its path, since -lmpi might find another MPI's first
  # This one is known to be sound, so the fault is the machine's. The kit is built all the same, for its doctor.
  two_ranks_meet || say "the kit's own MPICH fails too: $fault. \`make doctor\` looks for the cause"
}

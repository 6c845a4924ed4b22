#!/usr/bin/env bash
# Finds the tools that the kit needs, installs those that are missing, and records them for make
# (build/toolchain.mk) and for the clinic command (build/toolchain.json). Run from the kit's root.
# FETCH_CUDA=13.N takes that nvcc from PyPI, whatever is on PATH.
# With arguments, it installs those needs (see packages.sh) and does nothing else.
set -euo pipefail
# shellcheck source=grader/setup/packages.sh
source "$(dirname "$0")/packages.sh"
# shellcheck source=grader/setup/cuda.sh
source "$(dirname "$0")/cuda.sh"

unset PREFIX # `make install` hands it down, and conda's pkg-config would search there

usual_cuda=13.0
kit_needs=(gcc g++ pkg-config objcopy:binutils diff:diffutils check.pc:check jansson.pc:libjansson-dev
  libdw.pc:libdw-dev libelf.pc:libelf-dev libxxhash.pc:libxxhash-dev libarchive.pc:libarchive-dev)

# Prints MPICH's own copy of a tool, even where the plain name belongs to another MPI.
mpich_tool() {
  local name=$1 question=$2 mark=$3 candidate
  while read -r candidate; do
    if [[ $("$candidate" "$question" 2>&1) == *"$mark"* ]]; then
      echo "$candidate"
      return
    fi
  done < <(type -aP "$name" "$name.mpich")
  return 1
}
find_mpicc() { mpich_tool mpicc -v "for MPICH"; }
find_mpiexec() { mpich_tool mpiexec --version HYDRA; }

must_fetch_nvcc() { [[ -n ${FETCH_CUDA:-} ]] || ! find_nvcc >/dev/null; }

missing_for_kit() {
  missing_packages "${kit_needs[@]}"
  { find_mpicc && find_mpiexec; } >/dev/null || printf '%s\n' mpich libmpich-dev
  ! must_fetch_nvcc || python3 -m pip --version >/dev/null 2>&1 || echo python3-pip
}

# Paths inside the kit are kept relative, so that the kit may move and its path may hold spaces.
shorten() { realpath --relative-base=. "$1"; }

# Prints the folder where nvcc finds a file of the toolkit.
toolkit_folder() {
  local file=$1 folder
  while read -r folder; do
    if compgen -G "$folder/$file" >/dev/null; then
      shorten "$folder"
      return
    fi
  done < <(
    "$nvcc" --dryrun -c none.cu 2>&1 | grep -E '^#\$ (INCLUDES|LIBRARIES)=' | grep -oP '"-[IL]\K[^"]+'
    printf '%s\n' "$(dirname "$nvcc")"/../{include,lib,"lib/$(gcc -print-multiarch)"}
  )
  fail "the CUDA Toolkit of $nvcc has no $file"
}

# What is on PATH may be a script that starts the compiler from another folder, which the compiler itself knows.
nvcc_folder() { shorten "$("$nvcc" --dryrun -c none.cu 2>&1 | sed -n 's/^#\$ _HERE_=//p')"; }
gcc_folder() { dirname "$(command -v "$("$cxx" -v 2>&1 | sed -n 's/^COLLECT_GCC=//p')" || echo "$cxx")"; }

json_words() {
  local word separator=
  for word in "$@"; do
    printf '%s"%s"' "$separator" "$word"
    separator=", "
  done
}

[[ $(uname -s) == Linux ]] ||
  fail "the kit needs Linux (WSL2 will do): NVIDIA makes no nvcc for $(uname -s). Use the kit's dev container:
  devcontainer up --workspace-folder .    (see handouts/setting-up.md)"
if (($#)); then
  mapfile -t missing < <(missing_packages "$@")
  install_packages "${missing[@]}"
  exit
fi

mkdir -p build
mapfile -t missing < <(missing_for_kit)
install_packages "${missing[@]}"
if must_fetch_nvcc; then
  fetch_nvcc "${FETCH_CUDA:-$usual_cuda}"
  nvcc=$own_nvcc
else
  nvcc=$(shorten "$(find_nvcc)")
fi
ending=$(gcc_ending "$nvcc")
cc=$(command -v "gcc$ending")
cxx=$(command -v "g++$ending")
mpicc=$(find_mpicc) || fail "MPICH's mpicc is not on PATH"
mpiexec=$(find_mpiexec) || fail "MPICH's mpiexec is not on PATH"
cuda_include=$(toolkit_folder cuda_runtime.h)
cuda_lib=$(toolkit_folder libcudart_static.a)
cuda_bin=$(nvcc_folder)
gcc_bin=$(gcc_folder)
mapfile -t compiler_includes < <(LC_ALL=C "$cxx" -E -v -x c++ /dev/null 2>&1 |
  sed -n '/^#include <...>/,/^End of search/s/^ //p')

# mpicc's flags are split by use, because nvcc refuses most of them.
mpi_includes=() mpi_libs=()
for word in $("$mpicc" -show); do
  case $word in
  -I*) mpi_includes+=("${word#-I}") ;;
  -L* | -l* | -Wl,*) mpi_libs+=("$word") ;;
  esac
done
# conda's iconv.h is GNU libiconv's, and not the C library's.
iconv_libs=()
if [[ $("$cc" -E -dM -include iconv.h -x c /dev/null) == *_LIBICONV_VERSION* ]]; then iconv_libs=(-liconv); fi
read -ra rank_libs < <(pkg-config --libs jansson libdw libelf)
read -ra check_flags < <(pkg-config --cflags --libs check jansson)

cat >build/toolchain.json <<JSON
{ "format": 1, "cc": "$cc", "cxx": "$cxx", "nvcc": "$nvcc", "mpiexec": "$mpiexec",
  "cuda_include": "$cuda_include", "cuda_lib": "$cuda_lib", "cuda_bin": "$cuda_bin", "gcc_bin": "$gcc_bin",
  "compiler_includes": [$(json_words "${compiler_includes[@]}")],
  "mpi_includes": [$(json_words "${mpi_includes[@]}")], "mpi_libs": [$(json_words "${mpi_libs[@]}" "${iconv_libs[@]}")],
  "rank_libs": [$(json_words "${rank_libs[@]}")], "check_flags": [$(json_words "${check_flags[@]}" "${iconv_libs[@]}")] }
JSON
cat >build/toolchain.mk <<MAKE
CC := $cc
NVCC := $nvcc -ccbin $cxx
CUDA_INCLUDE := $cuda_include
MPI_INCLUDES := ${mpi_includes[*]}
LIBRARY_CFLAGS := $(pkg-config --cflags jansson libdw libxxhash libarchive check)
COMMAND_LIBS := $(pkg-config --libs jansson libxxhash libarchive) ${iconv_libs[*]} -lm -ldl -pthread
CHECK_LIBS := $(pkg-config --libs check)
MAKE

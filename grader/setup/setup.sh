#!/usr/bin/env bash
# Finds the tools that the kit needs, installs those that are missing, and records them for make
# (build/toolchain.mk) and for the clinic command (build/toolchain.json). Run from the kit's root.
# Arguments name further needs, as PROGRAM or HEADER.h, with :PACKAGE where the package has another name.
set -euo pipefail

# One matching set: nvcc's own package does not pin the compiler back end that it needs.
cuda_wheels=(nvidia-cuda-nvcc==13.0.88 nvidia-nvvm==13.0.88 nvidia-cuda-crt==13.0.88
  nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85)
own_cuda=build/cuda/nvidia/cu13

fail() {
  echo "setup: $*" >&2
  exit 2
}

have() { command -v "$1" >/dev/null; }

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

find_nvcc() {
  local candidate
  for candidate in "$(command -v nvcc)" "${CUDA_HOME:-/nonexistent}/bin/nvcc" "$own_cuda/bin/nvcc"; do
    if [[ -x $candidate ]]; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

missing_packages() {
  local need
  for need in gcc g++ pkg-config objcopy:binutils diff:diffutils "$@"; do
    case ${need%:*} in
    *.h) gcc -E -include "${need%:*}" -x c /dev/null >/dev/null 2>&1 ;;
    *) have "${need%:*}" ;;
    esac || echo "${need#*:}"
  done
  { find_mpicc && find_mpiexec; } >/dev/null || printf '%s\n' mpich libmpich-dev
  local pair
  for pair in check:check jansson:libjansson-dev libdw:libdw-dev libelf:libelf-dev libxxhash:libxxhash-dev \
    libarchive:libarchive-dev; do
    pkg-config --cflags --libs "${pair%:*}" >/dev/null 2>&1 || echo "${pair#*:}"
  done
  find_nvcc >/dev/null || python3 -m pip --version >/dev/null 2>&1 || echo python3-pip
}

install_packages() {
  local missing sudo=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  have apt-get || fail "install these (the names are Debian's), then run make again: ${missing[*]}"
  echo "setup: installing with apt: ${missing[*]}"
  if ((EUID != 0)); then
    have sudo || fail "there is no sudo here. Ask an administrator to run: apt-get install ${missing[*]}"
    echo "setup: sudo is asked for this step only"
    sudo=(sudo)
  fi
  "${sudo[@]}" apt-get update -qq || echo "setup: apt's lists could not be refreshed; trying the old ones"
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    "${missing[@]}" >/dev/null || fail "apt could not install: ${missing[*]}"
}

install_nvcc() {
  echo "setup: no nvcc on PATH; fetching NVIDIA's packages from PyPI into build/cuda: ${cuda_wheels[*]}"
  rm -rf build/cuda build/cuda.partial
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --no-deps \
    --only-binary :all: --target build/cuda.partial "${cuda_wheels[@]}" ||
    fail "pip could not fetch nvcc. Check the network, or put a CUDA Toolkit's nvcc on PATH"
  mv build/cuda.partial build/cuda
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

json_words() {
  local word separator=
  for word in "$@"; do
    printf '%s"%s"' "$separator" "$word"
    separator=", "
  done
}

[[ $(uname -s) == Linux ]] || fail "the kit needs Linux (WSL2 will do): NVIDIA makes no nvcc for $(uname -s)"
mkdir -p build
install_packages "$@"
find_nvcc >/dev/null || install_nvcc

nvcc=$(shorten "$(find_nvcc)")
mpicc=$(find_mpicc) || fail "MPICH's mpicc is not on PATH"
mpiexec=$(find_mpiexec) || fail "MPICH's mpiexec is not on PATH"
cuda_include=$(toolkit_folder cuda_runtime.h)
cuda_lib=$(toolkit_folder libcudart_static.a)

# mpicc's flags are split by use, because nvcc refuses most of them.
mpi_includes=() mpi_libs=()
for word in $("$mpicc" -show); do
  case $word in
  -I*) mpi_includes+=("${word#-I}") ;;
  -L* | -l* | -Wl,*) mpi_libs+=("$word") ;;
  esac
done
read -ra rank_libs < <(pkg-config --libs jansson libdw libelf)
read -ra check_flags < <(pkg-config --cflags --libs check jansson)

cat >build/toolchain.json <<JSON
{ "format": 1, "cc": "$(command -v gcc)", "cxx": "$(command -v g++)", "nvcc": "$nvcc", "mpiexec": "$mpiexec",
  "cuda_include": "$cuda_include", "cuda_lib": "$cuda_lib",
  "mpi_includes": [$(json_words "${mpi_includes[@]}")], "mpi_libs": [$(json_words "${mpi_libs[@]}")],
  "rank_libs": [$(json_words "${rank_libs[@]}")], "check_flags": [$(json_words "${check_flags[@]}")] }
JSON
cat >build/toolchain.mk <<MAKE
NVCC := $nvcc
CUDA_INCLUDE := $cuda_include
MPI_INCLUDES := ${mpi_includes[*]}
LIBRARY_CFLAGS := $(pkg-config --cflags jansson libdw libxxhash libarchive check)
COMMAND_LIBS := $(pkg-config --libs jansson libxxhash libarchive) -lm
CHECK_LIBS := $(pkg-config --libs check)
MAKE

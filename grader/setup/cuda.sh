# shellcheck shell=bash
# For setup.sh: finding or fetching nvcc, and a gcc that it accepts.

own_nvcc=build/cuda/nvidia/cu13/bin/nvcc

find_nvcc() {
  local candidate
  for candidate in "$(command -v nvcc)" "${CUDA_HOME:-/nonexistent}/bin/nvcc" "$own_nvcc"; do
    if [[ -x $candidate ]]; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

# cuda-toolkit pins one matching set, which nvcc's own package does not.
fetch_nvcc() {
  local wheels="cuda-toolkit[nvcc,nvvm,crt,cudart,cccl]==$1.*"
  [[ $1 =~ ^13\.[0-9]+$ ]] || fail "PyPI has nvcc 13.0 and later only, not \"$1\". environment.yml gives 12.9"
  [[ -x $own_nvcc && $("$own_nvcc" --version) == *"release $1,"* ]] && return
  echo "setup: fetching NVIDIA's packages from PyPI into build/cuda: $wheels"
  rm -rf build/cuda.partial
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check \
    --only-binary :all: --target build/cuda.partial "$wheels" ||
    fail "pip could not fetch nvcc. Check the network, or put a CUDA Toolkit's nvcc on PATH"
  rm -rf build/cuda
  mv build/cuda.partial build/cuda
}

# The newest gcc that nvcc accepts, if g++ is newer than that.
gcc_limit() {
  { env -u NVCC_PREPEND_FLAGS -u NVCC_APPEND_FLAGS "$1" -ccbin g++ -E -x cu /dev/null 2>&1 >/dev/null || true; } |
    sed -nE 's/.*gcc versions later than ([0-9]+).*/\1/p' | tail -n 1
}

# Prints the ending, such as -13, of the names of the gcc and g++ to use. They must be a pair: each has its own ASan.
gcc_ending() {
  local limit version
  limit=$(gcc_limit "$1")
  [[ -n $limit ]] || return 0
  for ((version = limit; version >= 11; version--)); do
    if have "gcc-$version" && have "g++-$version"; then
      echo "-$version"
      return
    fi
  done
  echo "setup: this gcc is newer than nvcc accepts, which is $limit at most" >&2
  install_packages "g++-$limit" >&2
  echo "-$limit"
}

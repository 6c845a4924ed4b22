# shellcheck shell=bash disable=SC2154
# For setup.sh: choosing $nvcc, with its toolkit's folders and a gcc that it accepts, and fetching one if none works.

oldest_cuda=12.1
# Before 13.2, the headers clash with those of glibc 2.42. pip picks the patch, since NVIDIA withdraws some.
pinned_cuda=13.5
own_nvcc=build/cuda/nvidia/cu13/bin/nvcc

# Paths inside the kit are kept relative, so that the kit may move and its path may hold spaces.
shorten() { realpath --relative-base=. "$1"; }

cuda_version() { "$1" --version 2>/dev/null | sed -nE 's/.*release ([0-9.]+),.*/\1/p'; }

# What nvcc would do, which shows its folders.
nvcc_plan() { env -u NVCC_PREPEND_FLAGS -u NVCC_APPEND_FLAGS TMPDIR="$trials" "$nvcc" -ccbin "$cxx" --dryrun -c none.cu 2>&1; }

# Prints the folder where nvcc finds a file of the toolkit.
toolkit_folder() {
  local folder
  while read -r folder; do
    if [[ -f $folder/$1 ]]; then
      shorten "$folder"
      return
    fi
  done < <(
    nvcc_plan | grep -E '^#\$ (INCLUDES|LIBRARIES)=' | grep -oP '"-[IL]\K[^"]+'
    printf '%s\n' "$(dirname "$nvcc")"/../{include,lib,"lib/$("$cc" -print-multiarch)"}
  )
  return 1
}

compiles_kernel() {
  attempt "it cannot compile an empty kernel" "$nvcc" -ccbin "$cxx" -arch=sm_90 \
    --no-compress -c "$trial_sources/kernel.cu" -o "$trials/kernel.o"
}

# shellcheck disable=SC2034
nvcc_works() {
  local limit
  is_new_enough "$(cuda_version "$nvcc")" $oldest_cuda || return
  if ! compiles_kernel; then
    limit=$(sed -nE 's/.*gcc versions later than ([0-9]+).*/\1/p' <<<"$said" | tail -n 1)
    [[ -n $limit ]] || return
    say "$cxx is newer than $nvcc accepts, which is $limit at most"
    take_numbered_gcc "$limit" || reject "there is no gcc here that it accepts" || return
    compiles_kernel || return
  fi
  cuda_include=$(toolkit_folder cuda_runtime.h) && cuda_lib=$(toolkit_folder libcudart_static.a) ||
    reject "its toolkit has no CUDA runtime" || return
  # What is on PATH may be a script that starts the compiler from another folder, which the compiler itself knows.
  cuda_bin=$(shorten "$(nvcc_plan | sed -n 's/^#\$ _HERE_=//p')")
}

take_nvcc() {
  local first_cc=$cc first_cxx=$cxx
  nvcc=$1
  nvcc_works && return
  say "cannot use $nvcc: $fault"
  cc=$first_cc cxx=$first_cxx
  return 1
}

# cuda-toolkit pins one matching set, which nvcc's own package does not.
fetch_nvcc() {
  local wheels="cuda-toolkit[nvcc,nvvm,crt,cudart,cccl]==$1.*"
  require_room 128 512 512
  say "fetching NVIDIA's packages from PyPI into build/cuda: $wheels"
  rm -rf build/cuda.partial
  run_pip install --target build/cuda.partial "$wheels" ||
    fail "pip could not fetch nvcc. Check the network, or put the nvcc of CUDA $oldest_cuda or later on PATH"
  rm -rf build/cuda
  mv build/cuda.partial build/cuda
}

choose_nvcc() {
  local candidate tried=
  if [[ -n ${FETCH_CUDA:-} ]]; then
    [[ $FETCH_CUDA =~ ^13\.[0-9]+$ ]] ||
      fail "PyPI has nvcc 13.0 and later only, not \"$FETCH_CUDA\". environment.yml gives 12.9"
    [[ $(cuda_version $own_nvcc) == "$FETCH_CUDA" ]] || fetch_nvcc "$FETCH_CUDA"
    take_nvcc $own_nvcc || fail "run make setup without FETCH_CUDA, to get one that works here"
    return
  fi
  for candidate in "$(command -v nvcc)" "${CUDA_HOME:-/nonexistent}/bin/nvcc" $own_nvcc; do
    [[ -x $candidate && ! $candidate -ef $tried ]] || continue
    take_nvcc "$(shorten "$candidate")" && return
    tried=$candidate
  done
  if [[ $(cuda_version $own_nvcc) != "$pinned_cuda" ]]; then
    fetch_nvcc $pinned_cuda
    take_nvcc $own_nvcc && return
  fi
  fail "no nvcc works here."$'\n'"$without_root"
}

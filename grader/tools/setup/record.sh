# shellcheck shell=bash disable=SC2154
# For setup.sh: writing down the chosen tools, for the clinic command and for make.

json_words() {
  local word separator=
  for word in "$@"; do
    printf '%s"%s"' "$separator" "$word"
    separator=", "
  done
}

record_tools() {
  local gcc_bin compiler_includes rank_libs check_flags iconv_libs=()
  # What is on PATH may be a script that starts the compiler from another folder, which the compiler itself knows.
  gcc_bin=$(dirname "$(command -v "$("$cxx" -v 2>&1 | sed -n 's/^COLLECT_GCC=//p')" || echo "$cxx")")
  mapfile -t compiler_includes < <(LC_ALL=C "$cxx" -E -v -x c++ /dev/null 2>&1 |
    sed -n '/^#include <...>/,/^End of search/s/^ //p')
  # conda's iconv.h is GNU libiconv's, and not the C library's.
  if [[ $("$cc" -E -dM -include iconv.h -x c /dev/null) == *_LIBICONV_VERSION* ]]; then iconv_libs=(-liconv); fi
  read -ra rank_libs < <(pkg-config --libs jansson libdw libelf)
  read -ra check_flags < <(pkg-config --cflags --libs check jansson)

  cat >build/toolchain.json <<JSON
{ "format": 1, "cc": "$cc", "cxx": "$cxx", "nvcc": "$nvcc", "mpiexec": "$mpiexec",
  "cuda_include": "$cuda_include", "cuda_lib": "$cuda_lib", "cuda_bin": "$cuda_bin", "gcc_bin": "$gcc_bin",
  "compiler_includes": [$(json_words "${compiler_includes[@]}")], "mpi_library": "$mpi_library",
  "mpi_includes": [$(json_words "${mpi_includes[@]}")], "mpi_libs": [$(json_words "${mpi_libs[@]}" "${iconv_libs[@]}")],
  "rank_libs": [$(json_words "${rank_libs[@]}")], "check_flags": [$(json_words "${check_flags[@]}" "${iconv_libs[@]}")] }
JSON
  cat >build/toolchain.mk <<MAKE
CC := $cc
NVCC := $nvcc -ccbin $cxx
CUDA_INCLUDE := $cuda_include
MPI_INCLUDES := ${mpi_includes[*]}
LIBRARY_CFLAGS := $(pkg-config --cflags jansson libdw libxxhash libarchive libcmark-gfm check) -isystem $unpacked/include
COMMAND_LIBS := -L$unpacked/lib $(pkg-config --libs jansson libxxhash libarchive libcmark-gfm) ${iconv_libs[*]} -lm -ldl -pthread
CHECK_LIBS := $(pkg-config --libs check)
MAKE
}

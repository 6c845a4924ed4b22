# All that the labs need, for people without root: see handouts/setting-up.md.
name: kernel-clinic
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=12.9 # runs on any NVIDIA driver from 525 on
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-cccl
  - gcc=14
  - gxx=14
  - binutils
  - mpich=5
  - check
  - jansson
  - elfutils
  - zlib # this and the next three hold the .pc files that elfutils asks for
  - zstd
  - liblzma-devel
  - bzip2
  - xxhash
  - libarchive
  - cmark-gfm
  - make
  - pkg-config
  - diffutils

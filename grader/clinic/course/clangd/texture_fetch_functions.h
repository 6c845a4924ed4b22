/* For editors only: clang includes this header, which CUDA 12 dropped. */

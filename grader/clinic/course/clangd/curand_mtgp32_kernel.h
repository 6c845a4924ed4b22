/* For editors only: clang includes this header, which a toolkit without cuRAND lacks. */

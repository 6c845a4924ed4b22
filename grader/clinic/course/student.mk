# Your labs, as `clinic init` laid them out. `make check` shows your score in each.
MAKEFLAGS += --no-print-directory
.PHONY: all
all: build/bin/clinic

# The labs reach the installed command through this link. On another machine, it is made again.
build/bin/clinic:
	@found=$$(command -v clinic) && mkdir -p $(@D) && ln -sfn "$$found" $@ || \
	    { echo "clinic is not on PATH. Is the kit installed here?"; exit 2; }

include common/course.mk

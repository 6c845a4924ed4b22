# Kernel Clinic. `make` builds the clinic command and its libraries, fetching missing tools first.
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all check starters demo setup clean
all:

ifneq ($(filter-out clean setup,$(or $(MAKECMDGOALS),all)),)
include build/toolchain.mk
endif

build/toolchain.mk: grader/setup/setup.sh
	@grader/setup/setup.sh
setup:
	@grader/setup/setup.sh
clean:
	rm -rf $(filter-out build/cuda,$(wildcard build/*))

# Labs that are still to be cured are no error of make's.
check: all
	@build/bin/clinic progress || test $$? = 1

# After any change to a starter or a solution.
starters: all
	@build/bin/clinic starters $(LAB)

demo: all
	@grader/setup/demo.sh dot-product

include grader/grader.mk
-include grader/tests/tests.mk grader/tests/lint.mk
-include grader/bench/bench.mk grader/site/site.mk grader/class/class.mk grader/speed/speed.mk

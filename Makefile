# Kernel Clinic. `make` builds the clinic command and its libraries, fetching missing tools first.
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || echo 1)
endif
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all starters demo setup clean
all:

ifneq ($(filter-out clean setup dist help,$(or $(MAKECMDGOALS),all)),)
include build/toolchain.mk
endif

build/toolchain.mk: $(filter-out %/demo.sh,$(wildcard grader/tools/setup/*.sh))
	@grader/tools/setup/setup.sh
setup:
	@grader/tools/setup/setup.sh
clean:
	rm -rf $(filter-out build/cuda build/mpich build/unpacked,$(wildcard build/*))

# After any change to a solution or to its bugs.json.
starters: all
	@build/bin/clinic starters $(LAB)

demo: all
	@grader/tools/setup/demo.sh dot-product

include common/course.mk grader/grader.mk grader/tools/ship/ship.mk
-include grader/tests/tests.mk grader/tests/lint.mk
-include grader/tools/calibrate/calibrate.mk
-include grader/tools/benchmarks/benchmarks.mk grader/tools/ship/site/site.mk grader/class/class.mk grader/clinic/timing/speed.mk

# `make lint` checks the format of all C and CUDA, and lints all but the starters, whose bugs are the point.
# The corpus is data, and is left alone. `make format` mends the format.
.PHONY: lint format lint-format lint-scripts lint-includes

FORMATTED = $(shell find common grader labs solutions \( -path grader/tests/corpus -o -name saved \) -prune -o \
                         \( -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' \) -print)
SOLUTIONS = $(filter solutions/%,$(FORMATTED))
STARTERS = $(SOLUTIONS:solutions/%=labs/%)
SCRIPTS = $(wildcard .ci/*) $(shell find grader -name '*.sh' -o -name '*.bash')

ifneq ($(filter lint,$(MAKECMDGOALS)),)
lint: lint-format lint-scripts lint-includes \
      $(addprefix tidy/,$(filter %.c,$(filter-out $(STARTERS),$(FORMATTED)))) \
      $(addprefix strict/,$(filter %.cu,$(SOLUTIONS)) $(filter %/bench.cu common/bench/%,$(filter-out %.h,$(FORMATTED)))) \
      $(addprefix strict/,$(filter labs/%.c,$(filter-out $(STARTERS),$(FORMATTED))))
endif

lint-format:
	$(Q)clang-format --dry-run --Werror $(FORMATTED)
format:
	$(Q)clang-format -i $(FORMATTED)
lint-scripts:
	$(Q)shellcheck -x $(SCRIPTS)

lint-includes:
	$(Q)grader/tests/check-includes.sh

lab_folder = labs/$(word 2,$(subst /, ,$(1:grader/tests/%=%)))

# Of gcc's own headers, clang needs the sanitizers' and cannot read some others.
build/lint/sanitizer:
	$(Q)mkdir -p $(@D) && ln -sfn "$$($(CC) -print-file-name=include/sanitizer)" $@

tidy/%: % | build/lint/sanitizer
	$(Q)said=$$(clang-tidy --quiet $< -- -std=c17 $(INCLUDES) -I$(call lab_folder,$<) \
	    -idirafter build/lint 2>&1) || { echo "$$said"; exit 1; }

# Lab code is compiled by the clinic command, with warnings off. Here they are errors.
# The tuned solutions' tensor-core instructions need sm_80. Our nccl.h stands in where none is installed.
strict/%.c: %.c
	$(Q)$(CC) -std=c17 $(INCLUDES) -Wall -Wextra -Werror -O2 -c $< -o /dev/null
strict/%.cu: %.cu
	@mkdir -p build/strict/$(<D)
	$(Q)$(NVCC) -arch=sm_80 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror,-fopenmp -DMPICH_SKIP_MPICXX \
	    -Xcompiler -idirafter,grader/rank/sim/libraries/include -Icommon \
	    -I$(call lab_folder,$<) $(addprefix -isystem ,$(MPI_INCLUDES)) -c $< -o build/strict/$*.o

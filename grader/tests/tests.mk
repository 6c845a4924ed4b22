# The targets are listed in grader/README.md.
.PHONY: test test-slow test-tools self-check corpus corpus-ubsan slips test-programs

# Left out of `make test`, to keep it under ten minutes on two cores. CI runs these too.
SLOW_TESTS := test_class_(downloads|grades|gradescope|intake|reruns|sandbox|slurm|submit)|test_doctor|test_guide|a_release_works
SLOW_TESTS := $(SLOW_TESTS)|thrust|ok-tiles-wider|ok-block-primitives|ok-cooperative-groups|bench_programs_build
SLOW_TESTS := $(SLOW_TESTS)|labs/.*/(cure$$|tune/|bug-([2-9]|1[0-9]))|clangd_finds_no_error|does_not_disturb|init_deals_by
SLOW_TESTS := $(SLOW_TESTS)|left_blank|a_spinning_rank|endless_large|an_endless_loop|test_blame|test_released|labs_examples|least-sizes|/pool-|test_class_course|test_class_platforms|[.]patch$$

TESTED_PARTS := $(filter-out clinic/cli clinic/doctor,$(COMMAND_PARTS)) rank/host rank/queue $(HOT_PARTS)
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
TEST_PROGRAMS := $(patsubst grader/tests/%.c,build/tests/%,$(wildcard grader/tests/test_*.c))
TESTED_SOURCES := $(call sources_of,$(TESTED_PARTS)) $(wildcard common/*.c) grader/suite/wrong_cells.c \
                  grader/tests/harness/outcome.c
RUNNER_SOURCES := $(filter-out %/test.c,$(wildcard grader/tests/harness/*.c))
CORPUS := $(wildcard grader/tests/corpus)

test-programs: all build/tests/runner $(TEST_PROGRAMS)

CHOSEN = $(if $(ONLY),--only '$(ONLY)',--except '$(SLOW_TESTS)')
EVERY_TEST = $(if $(TIMES),--times) $(TEST_PROGRAMS) $(wildcard labs/*/) $(CORPUS)

test-tools: test-programs
	@grader/tools/setup/setup.sh cmark-gfm patch cmake

test: test-tools
	@build/tests/runner $(CHOSEN) $(EVERY_TEST)

test-slow: test-tools
	@build/tests/runner --only '$(SLOW_TESTS)' $(EVERY_TEST)

self-check: all build/tests/runner
	@build/tests/runner $(if $(ONLY),--only '$(ONLY)') $(wildcard labs/*/)

corpus: all build/tests/runner
	@build/tests/runner $(or $(FILES),$(CORPUS))

# The simulator itself stops at any undefined behaviour of its own. ASan cannot watch it too, since its checks
# read the memory that they have told ASan to guard.
build/ubsan/%.o: %.c grader/grader.mk build/toolchain.mk
	@mkdir -p $(@D)
	$(Q)$(CC) $(GRADER_CFLAGS) $(CFLAGS) $(HOT_CFLAGS) -O1 -fsanitize=undefined -fno-sanitize-recover=all -c $< -o $@
build/ubsan/sim.o: $(patsubst %.c,build/ubsan/%.o,$(call sources_of,$(SIM_PARTS)))

corpus-ubsan: all build/tests/runner build/ubsan/sim.flags
	@CLINIC_LIBRARIES="$$PWD/build/ubsan" build/tests/runner $(or $(FILES),$(CORPUS))

slips: all build/tests/runner
	@build/tests/runner $(if $(ONLY),--only '$(ONLY)') $(wildcard grader/tests/slips/*.json)

build/sanitized/%.o: %.c grader/grader.mk build/toolchain.mk
	@mkdir -p $(@D)
	$(Q)$(CC) $(GRADER_CFLAGS) $(CFLAGS) -O1 -fno-strict-aliasing $(SANITIZE) -c $< -o $@

build/sanitized/grader.a: $(TESTED_SOURCES:%.c=build/sanitized/%.o)
	$(Q)rm -f $@ && ar qcs $@ $^

build/tests/test_%: build/sanitized/grader/tests/test_%.o build/sanitized/grader/tests/harness/test.o \
                    build/sanitized/grader.a
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $(SANITIZE) $^ $(COMMAND_LIBS) $(CHECK_LIBS) -ldw -lstdc++ -o $@

build/tests/runner: $(RUNNER_SOURCES:%.c=build/obj/%.o) $(call objects_of,$(filter-out clinic/cli,$(COMMAND_PARTS)))
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $^ $(COMMAND_LIBS) -o $@

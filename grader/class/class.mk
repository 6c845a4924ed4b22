# `make instructor` builds clinic-class, the program behind `clinic grade` and `clinic package`. It is apart from
# `make` so that a student needs none of its libraries.
.PHONY: instructor class-test-tools benchmark-class

CLASS_PARTS := $(addprefix class/,basics intake sandbox work book pages platforms)
CLASS_LIBS := -lcsv -lyaml -lutf8proc
CLASS_OBJECTS := $(call objects_of,$(CLASS_PARTS) class/command)
SANDBOX := bwrap:bubblewrap

instructor: all build/bin/clinic-class build/lib/autograder-kit.tar.gz

# Without bubblewrap the program is still of use, and says what is missing.
build/class-libraries: grader/class/class.mk | build/toolchain.mk
	@WITHOUT_ROOT='To grade with no root, or with conda: see "Without root" in handouts/grading-reference.md' \
	  grader/tools/setup/setup.sh csv.h:libcsv-dev yaml.h:libyaml-dev utf8proc.h:libutf8proc-dev
	$(if $(SANDBOX),@grader/tools/setup/setup.sh $(SANDBOX) || true)
	@touch $@

build/class-shared.a: $(call objects_of,$(filter-out clinic/cli,$(COMMAND_PARTS))) \
                     $(patsubst %,build/obj/grader/clinic/cli/%.o,command_line options class_options)
	$(Q)rm -f $@ && ar qcs $@ $^

$(CLASS_OBJECTS): | build/class-libraries
build/bin/clinic-class: $(CLASS_OBJECTS) build/class-shared.a
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $^ $(COMMAND_LIBS) $(CLASS_LIBS) -o $@.new && mv $@.new $@

# The source that a Gradescope autograder builds from: no labs, no solutions and no tests.
AUTOGRADER_FILES := Makefile LICENSE environment.yml \
                    $(shell find common grader \( -path grader/tests -o -path grader/tools/benchmarks \) -prune -o -type f -print)
build/lib/autograder-kit.tar.gz: $(AUTOGRADER_FILES)
	@mkdir -p $(@D)
	$(Q)tar -czf $@.new $^ && mv $@.new $@

CLASS_TESTS := $(filter build/tests/test_class%,$(TEST_PROGRAMS))
CLASS_TESTED := $(patsubst %.c,build/sanitized/%.o,$(call sources_of,$(CLASS_PARTS) tests/class))
$(CLASS_TESTED) $(CLASS_TESTS:build/tests/%=build/sanitized/grader/tests/%.o): | build/class-libraries
build/sanitized/class.a: $(CLASS_TESTED)
	$(Q)rm -f $@ && ar qcs $@ $^
$(CLASS_TESTS): build/sanitized/class.a
$(CLASS_TESTS): private COMMAND_LIBS := build/sanitized/grader.a $(COMMAND_LIBS) $(CLASS_LIBS)

test-programs: instructor
lint: | build/class-libraries
# Slurm comes after the other tools, since apt runs once at a time.
test-slow $(if $(findstring class,$(ONLY))$(findstring slurm,$(ONLY)),test): class-test-tools
class-test-tools: test-tools
	@grader/tests/class/install-slurm.sh || true

benchmark: benchmark-class
benchmark-class: instructor
	@grader/tools/setup/setup.sh /usr/bin/time:time perf:linux-perf
	@grader/class/benchmark.sh $(SIZES)

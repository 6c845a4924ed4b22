# `make instructor` builds clinic-class, the program behind `clinic grade` and `clinic package`. It is apart from
# `make` so that a student needs none of its libraries.
.PHONY: instructor class-test-tools benchmark-class

CLASS_ROOMS := $(addprefix class/,basics intake sandbox work book pages gradescope)
CLASS_LIBS := -lcsv -lyaml -lutf8proc
CLASS_OBJECTS := $(call room_objects,$(CLASS_ROOMS) class/command)
SANDBOX := bwrap:bubblewrap

instructor: all build/bin/clinic-class build/lib/autograder-kit.tar.gz

# Without bubblewrap the program is still of use, and says what is missing.
build/class-libraries: grader/class/class.mk | build/toolchain.mk
	@WITHOUT_ROOT='To grade with no root, or with conda: see "Without root" in handouts/grading-reference.md' \
	  grader/setup/setup.sh csv.h:libcsv-dev yaml.h:libyaml-dev utf8proc.h:libutf8proc-dev
	$(if $(SANDBOX),@grader/setup/setup.sh $(SANDBOX) || true)
	@touch $@

build/class-rooms.a: $(call room_objects,$(filter-out cli,$(COMMAND_ROOMS))) \
                     build/obj/grader/cli/options.o build/obj/grader/cli/class_options.o
	$(Q)rm -f $@ && ar qcs $@ $^

$(CLASS_OBJECTS): | build/class-libraries
build/bin/clinic-class: $(CLASS_OBJECTS) build/class-rooms.a
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $^ $(COMMAND_LIBS) $(CLASS_LIBS) -o $@.new && mv $@.new $@

# The source that a Gradescope autograder builds from: no labs, no solutions and no tests.
AUTOGRADER_FILES := Makefile LICENSE environment.yml \
                    $(shell find common grader \( -path grader/tests -o -path grader/bench \) -prune -o -type f -print)
build/lib/autograder-kit.tar.gz: $(AUTOGRADER_FILES)
	@mkdir -p $(@D)
	$(Q)tar -czf $@.new $^ && mv $@.new $@

CLASS_TESTS := $(filter build/tests/test_class%,$(TEST_PROGRAMS))
CLASS_TESTED := $(patsubst %.c,build/sanitized/%.o,$(call room_sources,$(CLASS_ROOMS) tests/class))
$(CLASS_TESTED) $(CLASS_TESTS:build/tests/%=build/sanitized/grader/tests/%.o): | build/class-libraries
build/sanitized/class.a: $(CLASS_TESTED)
	$(Q)rm -f $@ && ar qcs $@ $^
$(CLASS_TESTS): build/sanitized/class.a
$(CLASS_TESTS): private COMMAND_LIBS := build/sanitized/rooms.a $(COMMAND_LIBS) $(CLASS_LIBS)

test-programs: instructor
lint: | build/class-libraries
# Slurm comes after the other tools, since apt runs once at a time.
test-slow $(if $(findstring class,$(ONLY))$(findstring slurm,$(ONLY)),test): class-test-tools
class-test-tools: test-tools
	@grader/tests/class/install-slurm.sh || true

benchmark: benchmark-class
benchmark-class: instructor
	@grader/setup/setup.sh /usr/bin/time:time perf:linux-perf
	@grader/class/benchmark.sh $(SIZES)

-include $(wildcard build/obj/grader/class/*/*.d build/sanitized/grader/class/*/*.d)

# Builds the grader's rooms into the command and into the libraries that it links with other code.
COMMAND_ROOMS := base finding system toolchain launch judge tune loop submit speed layout report doctor cli
SIM_ROOMS := base finding probe mpi streams ptx sim checks cudart
GPU_ROOMS := base finding probe mpi streams gpu
HOT_ROOMS := ptx sim checks

Q := $(if $(V),,@)
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
INCLUDES := -D_GNU_SOURCE -Igrader -Icommon $(LIBRARY_CFLAGS) \
            $(addprefix -isystem ,$(filter-out /usr/include,$(CUDA_INCLUDE) $(MPI_INCLUDES)))
GRADER_CFLAGS := -std=c17 $(INCLUDES) $(WARNINGS) -O2 -g -fno-omit-frame-pointer -MMD -MP
HOT_CFLAGS := -O3 -fno-math-errno -fno-strict-aliasing -ffp-contract=off -fno-trapping-math

room_sources = $(sort $(wildcard $(patsubst %,grader/%/*.c,$1)))
room_objects = $(patsubst %.c,build/obj/%.o,$(call room_sources,$1))
room_folders = $(wildcard $(addprefix grader/,$1))

all: build/bin/clinic build/lib/suite.a build/lib/sim.o build/lib/sim.flags build/lib/gpu.o build/lib/gpu.flags

$(call room_objects,$(HOT_ROOMS)): GRADER_CFLAGS += $(HOT_CFLAGS)
build/obj/%.o: %.c grader/grader.mk build/toolchain.mk
	@mkdir -p $(@D)
	$(Q)$(CC) $(GRADER_CFLAGS) $(CFLAGS) -c $< -o $@

build/bin/clinic: $(call room_objects,$(COMMAND_ROOMS))
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $^ $(COMMAND_LIBS) -o $@.new && mv $@.new $@

build/lib/suite.a: $(call room_objects,suite) $(patsubst %.c,build/obj/%.o,grader/base/phrase.c $(wildcard common/*.c))
	@mkdir -p $(@D)
	$(Q)rm -f $@.new && ar qcs $@.new $^ && mv $@.new $@

# A back end is one object in which only the interfaces stay global, so that a student's own `allocate`
# cannot clash with ours. The folders are prerequisites so that a deleted file leaves the object too.
# Without line numbers its code can never be blamed for a finding, wherever the kit is moved or installed.
PUBLIC_SYMBOLS := _* cuda* clinic_* MPI_* MPIX_* PMPI_*
build/lib/sim.o: $(call room_objects,$(SIM_ROOMS)) $(call room_folders,$(SIM_ROOMS))
build/lib/gpu.o: $(call room_objects,$(GPU_ROOMS)) $(call room_folders,$(GPU_ROOMS))
build/lib/sim.o build/lib/gpu.o build/ubsan/sim.o:
	@mkdir -p $(@D)
	$(Q)ld -r $(filter %.o,$^) -o $@.new
	$(Q)objcopy --strip-debug --wildcard $(PUBLIC_SYMBOLS:%=--keep-global-symbol='%') $@.new && mv $@.new $@

build/%.flags: build/%.o
	$(Q)nm --defined-only --extern-only $< | sed -n 's/.* __wrap_/-Wl,--wrap=/p' >$@

-include $(wildcard build/obj/*/*.d build/obj/*/*/*.d)

# Builds the command, and the libraries that it links with a lab's suite and with a student's program.
COMMAND_PARTS := base $(addprefix clinic/,system build launch judge report course timing doctor exec cli)
HOT_PARTS := $(addprefix rank/sim/,ptx machine checks time)
RANK_PARTS := base rank/host rank/queue rank/mpi
SIM_PARTS := $(RANK_PARTS) $(HOT_PARTS) rank/sim/runtime rank/sim/libraries rank/nccl
GPU_PARTS := $(RANK_PARTS) rank/gpu
INTERPOSER := build/obj/common/interposer/gpu_work.o

Q := $(if $(V),,@)
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
INCLUDES := -D_GNU_SOURCE -Igrader -Icommon $(LIBRARY_CFLAGS) \
            $(addprefix -isystem ,$(filter-out /usr/include,$(CUDA_INCLUDE) $(MPI_INCLUDES)))
GRADER_CFLAGS := -std=c17 $(INCLUDES) $(WARNINGS) -O2 -g -fno-omit-frame-pointer -MMD -MP
HOT_CFLAGS := -O3 -fno-math-errno -fno-strict-aliasing -ffp-contract=off -fno-trapping-math

sources_of = $(sort $(wildcard $(patsubst %,grader/%/*.c,$1)))
objects_of = $(patsubst %.c,build/obj/%.o,$(call sources_of,$1))
folders_of = $(wildcard $(addprefix grader/,$1))

all: build/bin/clinic build/lib/supervisor build/lib/suite.a build/lib/suite-in-program.o $(foreach part,sim gpu interposer,build/lib/$(part).o build/lib/$(part).flags)

$(call objects_of,$(HOT_PARTS) rank/sim/libraries): GRADER_CFLAGS += $(HOT_CFLAGS)
build/obj/%.o: %.c grader/grader.mk build/toolchain.mk
	@mkdir -p $(@D)
	$(Q)$(CC) $(GRADER_CFLAGS) $(CFLAGS) -c $< -o $@

build/bin/clinic: $(call objects_of,$(COMMAND_PARTS))
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $^ $(COMMAND_LIBS) -o $@.new && mv $@.new $@

# From an archive, so that it takes only the objects and the libraries that it needs.
build/lib/supervisor: $(call objects_of,clinic/supervisor) build/command.a
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $^ -Wl,--as-needed $(COMMAND_LIBS) -o $@.new && mv $@.new $@

build/command.a: $(call objects_of,$(COMMAND_PARTS))
	$(Q)rm -f $@ && ar qcsT $@ $^

build/lib/suite.a: $(filter-out %/in_program.o,$(call objects_of,suite)) \
                   $(patsubst %.c,build/obj/%.o,grader/base/phrase.c $(wildcard common/*.c))
	@mkdir -p $(@D)
	$(Q)rm -f $@.new && ar qcs $@.new $^ && mv $@.new $@

build/lib/suite-in-program.o: $(patsubst %,build/obj/grader/%.o,suite/in_program suite/case_input suite/expect base/phrase)
	@mkdir -p $(@D)
	$(Q)ld -r $^ -o $@

# A back end is one object in which only the interfaces stay global, so that a student's own `allocate`
# cannot clash with ours. The folders are prerequisites so that a deleted file leaves the object too.
# Without line numbers its code can never be blamed for a finding, wherever the kit is moved or installed.
PUBLIC_SYMBOLS := _* bench_* cuda* cu[A-Z]* cublas* curand* nccl[A-Z]* clinic_* MPI_* MPIX_* PMPI_*
build/lib/sim.o: $(call objects_of,$(SIM_PARTS)) $(call folders_of,$(SIM_PARTS))
build/lib/sim.o build/ubsan/sim.o: build/obj/refused_calls.o
build/lib/gpu.o: $(call objects_of,$(GPU_PARTS)) $(call folders_of,$(GPU_PARTS)) $(INTERPOSER)
build/lib/sim.o build/lib/gpu.o build/ubsan/sim.o:
	@mkdir -p $(@D)
	$(Q)ld -r $(filter %.o,$^) -o $@.new
	$(Q)objcopy --strip-debug --wildcard $(PUBLIC_SYMBOLS:%=--keep-global-symbol='%') $@.new && mv $@.new $@

build/obj/refused_calls.o: grader/rank/sim/runtime/refused_calls.sh build/toolchain.mk
	@mkdir -p $(@D)
	$(Q)$< "$(CC)" "$(CUDA_INCLUDE)" >$(@:.o=.c) && $(CC) -fno-omit-frame-pointer -c $(@:.o=.c) -o $@

# `clinic exec` puts these first on PATH. Each is the command itself, under another name.
STAND_INS := nvcc cc gcc c++ g++ mpicc mpicxx mpic++ mpiCC mpiexec mpirun
all: $(STAND_INS:%=build/lib/stand-ins/bin/%)
build/lib/stand-ins/bin/%: | build/bin/clinic
	@mkdir -p $(@D)
	$(Q)ln -sfn ../../../bin/clinic $@

build/lib/interposer.o: $(INTERPOSER)
	@mkdir -p $(@D)
	$(Q)cp $< $@

build/%.flags: build/%.o
	$(Q)nm --defined-only --extern-only $< | sed -n 's/.* __wrap_/-Wl,--wrap=/p' >$@

-include $(if $(wildcard build),$(shell find build/obj build/sanitized build/ubsan -name '*.d' 2>/dev/null))

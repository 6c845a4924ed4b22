# A lab's Makefile sets ARGS, its program's usual arguments, and includes this. `make help` prints the list below.
#
#   make check [SEED=N] [ALL=1]       grade the lab, and diagnose the first fault
#   make check HTML=report.html       the same, and write it as a page, with a picture of the fault
#   make check JUNIT=report.xml       the same, and write it as JUnit XML
#   make check CASE=N                 run one case, by number or name, and show its input and what it prints
#   make check CASE=N THREAD=B,T      the same, and follow thread T of block B, on RANK=0 or another
#   make debug [CASE=N] [RANK=N]      start gdb on that rank's host code, stopped at the finding
#   make tune                         the same, with budgets on speed, in the labs that have them
#   make bench BACKEND=gpu            time your code on a real GPU, beside NVIDIA's library
#   make submit                       pack what will be graded, and check the pack
#   make watch                        check again on every save
#   make hint [BUG=N]                 one more hint on the fault that check leads with; TUNE=1 for make tune's
#   make skip [BUG=N]                 cure that fault and explain it, where the solutions are present
#   make reset                        bring the starter back; your work is kept in saved/
#   make blank                        the same, with only the promised functions, for you to write
#   make again                        the same, with a fresh set of bugs for practice
#   make run [ARGS=...] [RANKS=N]     run the program once, with every check on; PROFILE=1 shows its costliest lines
#   make profile [ARGS=...] [RANKS=N] the same, with modelled times, and a timeline in profile.html; TRACE=FILE for Perfetto
#   make scale [RANKS=N]              its modelled time on 1 to 64 ranks, with plots in scale.html
#   make explain [KIND=race]          read about a kind of finding
#   make doctor                       find out what is wrong with the machine
#   make program                      build an ordinary program, for plain mpiexec on a GPU
#
# Add BACKEND=gpu to use a real GPU, or SOURCE=FOLDER to use another copy of your files.
MAKEFLAGS += --no-print-directory
.PHONY: check debug tune submit bench watch hint skip reset blank again run profile scale explain doctor program help kit

KIT := ../..
CLINIC := $(KIT)/build/bin/clinic
BACKEND := sim
RANKS := 4
# These are taken from the command line only, since a cluster may have set such names.
CASE :=
RANK :=
THREAD :=
export CASE
CARD :=
JUNIT :=
TRACE :=
SCALE ?= -- $(ARGS)
SOURCE := .
export CLINIC_FROM_MAKE := 1

JUDGED = . --source "$(SOURCE)" --backend $(BACKEND) $(if $(SEED),--seed $(SEED))
FOLLOWED = $(if $(THREAD),--thread "$(THREAD)" $(if $(RANK),--rank "$(RANK)"))
MODELLED = --lab . --source "$(SOURCE)" $(if $(CARD),--card "$(CARD)") $(if $(MAGNIFY),--magnify "$(MAGNIFY)")
PAGE = $(if $(HTML),--html "$(HTML)")

check: kit
	@$(CLINIC) check $(JUDGED) $(PAGE) $(if $(JUNIT),--junit "$(JUNIT)") $(if $(ALL),--all) $(if $(CASE),--case "$$CASE") $(FOLLOWED)

debug: kit
	@$(CLINIC) check $(JUDGED) --debug $(if $(CASE),--case "$$CASE") $(if $(RANK),--rank "$(RANK)")

tune: kit
	@$(CLINIC) check $(JUDGED) --tune $(PAGE) $(if $(JUNIT),--junit "$(JUNIT)") $(if $(ALL),--all)

bench: kit
	@$(CLINIC) bench . --source "$(SOURCE)" --backend $(BACKEND) $(if $(SEED),--seed $(SEED)) $(if $(JSON),--json "$(JSON)")

submit: kit
	@$(CLINIC) submit . --source "$(SOURCE)" $(if $(SEED),--seed $(SEED))

watch: kit
	@exec $(CLINIC) watch $(JUDGED) $(PAGE) $(if $(TUNE),--tune)

hint skip: kit
	@$(CLINIC) $@ $(JUDGED) $(if $(BUG),--bug $(BUG)) $(if $(TUNE),--tune)

reset blank again: kit
	@$(CLINIC) $@ . --source "$(SOURCE)"

run: kit
	@$(CLINIC) run --lab . --source "$(SOURCE)" --backend $(BACKEND) -n $(RANKS) $(if $(PROFILE),--profile) \
	    $(if $(ORDERS),--orders $(ORDERS)) $(FOLLOWED) -- $(ARGS)

profile: kit
	@$(CLINIC) run $(MODELLED) -n $(RANKS) --per-node 1 --profile --html "$(or $(HTML),profile.html)" \
	    $(if $(TRACE),--trace "$(TRACE)") -- $(ARGS)

scale: kit
	@$(CLINIC) scale $(MODELLED) $(if $(filter command,$(origin RANKS)),-n $(RANKS)) --html "$(or $(HTML),scale.html)" $(SCALE)

explain: kit
	@$(CLINIC) explain $(KIND)

doctor: kit
	@$(CLINIC) doctor

help:
	@sed -nE '3,/^MAKEFLAGS/s/^# ?//p' $(KIT)/common/lab.mk

.DEFAULT:
	@echo "A lab has no target \"$@\". It has these:" && $(MAKE) help && exit 2

program: kit
	@$(CLINIC) build . --source "$(SOURCE)"

kit:
	@test -x $(CLINIC) || echo "Building the kit. This happens once."
	@$(MAKE) -s -j"$$(nproc)" -C $(KIT) all

# The targets of the folder above labs/, in the kit and in a folder from `clinic init` alike.
LAB_TARGETS := tune submit watch hint skip reset blank again run program
.PHONY: check doctor explain help $(LAB_TARGETS)

# For editors. It holds this folder's path, so it is written again if the folder has moved.
ifneq ($(wildcard labs/course.txt),)
all: build/compile_commands.json
.PHONY: folder-moved
build/compile_commands.json: build/bin/clinic labs/course.txt \
    $(if $(findstring "$(CURDIR)",$(file <build/compile_commands.json)),,folder-moved)
	@build/bin/clinic editor . >/dev/null || true
endif

# Labs that are still to be cured are no error of make's.
check: all
	@build/bin/clinic progress labs || test $$? = 1

doctor: all
	@build/bin/clinic doctor

explain: all
	@build/bin/clinic explain $(KIND)

help:
	@echo "Here: make check (your score in every lab), make doctor, make explain KIND=race. See README.md."
	@echo "In a lab's folder:" && $(MAKE) -C labs/$(firstword $(file <labs/course.txt)) help

$(LAB_TARGETS):
	@echo "Go to a lab's folder first, such as: cd labs/$(firstword $(file <labs/course.txt)) && make $@" && exit 2

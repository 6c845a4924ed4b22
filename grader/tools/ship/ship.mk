# The ways in which the kit leaves its folder. handouts/releasing.md describes them.
.PHONY: install dist release offline
PREFIX := /usr/local

# The class's grader has libraries of its own, which a student need not be able to get.
install: all
	@test ! -d grader/class || $(MAKE) instructor || echo "Installing without \`clinic grade\`, which could not be built."
	@grader/tools/ship/install.sh "$$DESTDIR" "$$INSTALL_PREFIX" $(if $(WITH_SOLUTIONS),with-solutions)
# A lone $ is a part of the folder's name. make reads it only in $(NAME), ${NAME} and $$.
prefix_has = $(findstring $$$1,$(value PREFIX))
open := (
install: export INSTALL_PREFIX := $(if $(call prefix_has,$(open))$(call prefix_has,{)$(call prefix_has,$$),$(PREFIX),$(value PREFIX))

dist:
	@grader/tools/ship/dist.sh

release: all
	@grader/tools/ship/release.sh build/kernel-clinic-student.tar.gz "$$LABS" "$$HINTS" "$$BLANK"

offline: release
	@grader/tools/ship/offline.sh

# A package lists its files in .package. Files that tar unpacks may look older than what was built from the last
# package, so a change of that list's contents, and not a date, starts the build afresh.
ifneq ($(wildcard .package),)
PACKAGE_STAMP := build/package-$(firstword $(shell cksum .package))
.PHONY: package-changed
build/toolchain.mk: $(if $(wildcard $(PACKAGE_STAMP)),,package-changed)
package-changed:
	@grader/tools/ship/unpacked.sh $(PACKAGE_STAMP)

# A release holds no student's file, so that unpacking one can overwrite none.
ifeq ($(wildcard solutions),)
all build/compile_commands.json: build/starters-laid
build/starters-laid: build/bin/clinic
	@build/bin/clinic init . && touch $@
endif
endif

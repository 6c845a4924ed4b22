# Between the course's folder and a lab's, every target is the course's.
MAKEFLAGS += --no-print-directory
.PHONY: check
check:
	@$(MAKE) -C .. $@
.DEFAULT:
	@$(MAKE) -C .. $@

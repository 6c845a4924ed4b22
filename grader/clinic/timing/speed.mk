# `make bench BACKEND=gpu [SOURCE=FOLDER] [JSON=FILE]` times every lab that has a bench.cu. With SOURCE=solutions
# the plain solutions take the student's place. Labs that are still to be cured are no error of make's.
.PHONY: bench

bench: all
	@build/bin/clinic bench --backend $(or $(BACKEND),sim) $(if $(SOURCE),--source "$(SOURCE)") \
	    $(if $(SEED),--seed $(SEED)) $(if $(JSON),--json "$(JSON)") -o build/roofline.svg || test $$? = 1

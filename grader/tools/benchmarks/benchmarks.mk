# `make benchmark` runs each benchmark in this folder. None is part of `make test`.
.PHONY: benchmark benchmark-simulator
benchmark: benchmark-simulator

benchmark-simulator: all
	@grader/tools/benchmarks/simulator.sh

.PHONY: benchmark-verdict
benchmark: benchmark-verdict
benchmark-verdict: all
	@grader/tools/benchmarks/verdict.sh $(firstword $(NVCC))

.PHONY: benchmark-network
benchmark: benchmark-network benchmark-time
benchmark-network: all
	@grader/tools/benchmarks/network.sh

# Two at once would each slow the other.
ifneq ($(filter benchmark,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

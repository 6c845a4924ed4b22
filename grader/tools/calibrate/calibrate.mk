# The model of time: measuring a card, and the model's error. See handouts/time.md.
.PHONY: calibrate benchmark-time
CARD :=

calibrate:
	@grader/tools/calibrate/calibrate.sh "$(firstword $(NVCC))" "$(or $(CARD),mine)"

benchmark-time: all
	@grader/tools/calibrate/accuracy.sh "$(or $(CARD),h100)"

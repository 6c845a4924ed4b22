ARGS = sample.txt
include ../../common/lab.mk

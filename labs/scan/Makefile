ARGS = 1000
include ../../common/lab.mk

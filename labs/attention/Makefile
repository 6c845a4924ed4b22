ARGS = 4 100
include ../../common/lab.mk

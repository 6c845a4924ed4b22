ARGS = 100 70
include ../../common/lab.mk

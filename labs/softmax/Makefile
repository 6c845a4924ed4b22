ARGS = 10 300
include ../../common/lab.mk

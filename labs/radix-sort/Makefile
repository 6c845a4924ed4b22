ARGS = 5000
include ../../common/lab.mk

ARGS = 50 70 30
include ../../common/lab.mk

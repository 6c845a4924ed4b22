ARGS = 8
SCALE = --size 1048576 -- SIZE
include ../../common/lab.mk

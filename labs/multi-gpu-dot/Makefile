ARGS = 10000
SCALE = --size 1048576 -- SIZE
include ../../common/lab.mk

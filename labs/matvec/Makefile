ARGS = 6 4 4
SCALE = --size 1024 --dimensions 2 -- SIZE SIZE SIZE
include ../../common/lab.mk

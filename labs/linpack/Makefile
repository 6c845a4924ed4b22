ARGS = 64 8
SCALE = --size 256 --dimensions 3 -- SIZE 16
include ../../common/lab.mk

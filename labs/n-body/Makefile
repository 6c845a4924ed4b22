ARGS = 300 2
SCALE = --size 4096 --dimensions 2 --magnify 128 -- SIZE 1
include ../../common/lab.mk

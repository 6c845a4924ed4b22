ARGS = 64 10
SCALE = --size 1536 --dimensions 2 --magnify 128 -- SIZE 4
include ../../common/lab.mk

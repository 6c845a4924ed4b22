ARGS = 64 50
SCALE = --size 1024 --dimensions 2 -- SIZE 10
include ../../common/lab.mk

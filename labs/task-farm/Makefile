ARGS = 96 200
SCALE = --magnify 128 -- 128 8000
include ../../common/lab.mk

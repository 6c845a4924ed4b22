ARGS = shapes.pgm filtered.pgm
include ../../common/lab.mk

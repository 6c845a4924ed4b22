#!/bin/sh
# Stands in for Ubuntu 24.04's MPICH. The launcher is MPICH's and starts every process, but the library does not
# understand it, so each process is rank 0 of 1.
[ "$1" = --version ] && echo 'HYDRA build details:' && exit
while [ "$1" != -n ]; do shift; done
ranks=$2
shift 2
for _ in $(seq "$ranks"); do "$@" || exit; done

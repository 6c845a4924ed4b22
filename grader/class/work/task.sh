#!/bin/sh
# The batch script of a job array. Its command comes as arguments, so that no name passes through a shell.
exec "$@"

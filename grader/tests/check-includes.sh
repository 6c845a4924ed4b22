#!/usr/bin/env bash
# Includes run one way. A folder may include from those on later lines of this list, but not from one on its own line
# or an earlier one. `interposer` is in common/.
# The command and the code inside a rank never include each other, and no headers form a circle.
set -euo pipefail
cd "$(dirname "$0")/.."

layers='tools
tests
class
clinic/cli clinic/supervisor
clinic/course clinic/timing clinic/doctor clinic/exec
clinic/report
clinic/judge
clinic/launch
clinic/build
clinic/system
suite
rank/nccl
rank/sim/libraries
rank/sim/runtime rank/gpu rank/mpi
rank/sim/time
rank/sim/checks
rank/sim/machine
rank/sim/ptx
rank/queue
rank/host
interposer
base'

includes() { grep -rHE --include='*.[ch]' '^#include "[a-z_]+/' . | sed -E 's|^\./||; s|:.include "(.*)".*| \1|'; }

includes | tsort >/dev/null
includes | awk -v layers="$layers" '
  BEGIN {
    for (i = split(layers, lines, "\n"); i > 0; i--)
      for (j = split(lines[i], folders, " "); j > 0; j--) depth[folders[j]] = i
  }
  function layer_of(path, folder) {
    for (folder in depth) if (index(path, folder "/") == 1) return folder
  }
  {
    from = layer_of($1); to = layer_of($2)
    into_a_rank = to ~ /^rank/ && from !~ /^(rank|tests)/
    sim_from_beside = to ~ /^rank\/sim/ && from ~ /^rank\/(gpu|mpi)/
    if (from != "" && (from == to || (depth[to] > depth[from] && !into_a_rank && !sim_from_beside))) next
    print "grader/" $1 " may not include " $2
    failed = 1
  }
  END { exit failed }'

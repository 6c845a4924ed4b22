#!/usr/bin/env bash
# The model of the cluster beside SimGrid's SMPI, on eight nodes with the same latency and bandwidth.
set -euo pipefail
cd "$(dirname "$0")/../../.."
source=grader/tools/benchmarks/network.c out=build/benchmarks
mkdir -p $out
grader/tools/setup/setup.sh smpirun:libsimgrid-dev

figure() { sed -n "s/.*\"$1\": \([0-9.]*\).*/\1/p" grader/rank/sim/time/cluster.json; }

# A message crosses two of SMPI's links, so each has half of the latency.
cat >$out/cluster.xml <<EOF
<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="all" prefix="node" suffix="" radical="0-7" speed="1Gf" sharing_policy="SPLITDUPLEX"
           bw="$(figure network_gb_per_s)GBps" lat="$(awk "BEGIN { print $(figure network_us) / 2 }")us"/>
</platform>
EOF
smpicc $source -o $out/network
# CM02 is SMPI's plain model, without the corrections that it has for Ethernet.
smpirun -np 8 -platform $out/cluster.xml --cfg=network/model:CM02 --cfg=network/crosstraffic:0 \
  --cfg=smpi/simulate-computation:no --cfg=smpi/coll-selector:mpich --log=root.thres:error $out/network >$out/smpi.txt
build/bin/clinic run -n 8 --per-node 1 $source | paste - $out/smpi.txt | awk '
  BEGIN { printf "%-12s %10s %10s %10s %7s\n", "microseconds", "bytes", "clinic", "SMPI", "ratio" }
  { printf "%-12s %10d %10.2f %10.2f %7.2f\n", $1, $2, $3, $6, $3 / $6 }'

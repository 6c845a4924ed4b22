#!/usr/bin/env bash
# Times three kernels on the simulator with every check on, beside Oclgrind with its checks and PoCL with none.
# Then shows how the simulator's time and memory grow with the work.
set -euo pipefail
cd "$(dirname "$0")/../../.."
here=grader/tools/benchmarks out=build/benchmarks
mkdir -p $out

wanted=(oclgrind)
[[ -e /etc/OpenCL/vendors/pocl.icd ]] || wanted+=(pocl-opencl-icd)
pkg-config --exists OpenCL || wanted+=(ocl-icd-opencl-dev)
grader/tools/setup/setup.sh "${wanted[@]}"
gcc -O2 $here/kernels-opencl.c -o $out/kernels-opencl -lOpenCL

echo "Running the simulator, PoCL and Oclgrind. The last takes minutes." >&2
for _ in 1 2 3 4 5; do build/bin/clinic run $here/kernels.cu; done >$out/simulator.txt
KERNELS_REPS=5 $out/kernels-opencl >$out/pocl.txt
oclgrind --data-races --uninitialized $out/kernels-opencl >$out/oclgrind.txt

# Each line begins with a kernel's name, and ends with its CPU seconds.
sort -k2g $out/simulator.txt | awk '
  FILENAME ~ /pocl/ { pocl[$1] = $3; next }
  FILENAME ~ /oclgrind/ { peer[$1] = $3; names[++count] = $1; next }
  ++seen[$1] == 3 { median[$1] = $2 }
  END {
    printf "%-8s %12s %12s %12s %22s\n", "CPU s", "simulator", "Oclgrind", "PoCL", "Oclgrind / simulator"
    for (i = 1; i <= count; i++) {
      name = names[i]; ratio = peer[name] / median[name]; logs += log(ratio)
      printf "%-8s %12.3f %12.1f %12.4f %22.0f\n", name, median[name], peer[name], pocl[name], ratio
    }
    printf "%-47s %22.0f\n", "geometric mean", exp(logs / count)
  }' $out/pocl.txt $out/oclgrind.txt -

printf '\n%-10s %12s %8s %10s %26s\n' pattern "device MiB" "CPU s" "peak MiB" "(peak - 100 MB) / device"
for pattern in vectors stencil scatter bytes reversed; do
  for mebibytes in 12 120; do build/bin/clinic run --time-limit 600 $here/growth.cu -- $pattern $mebibytes; done
done

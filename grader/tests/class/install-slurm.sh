#!/usr/bin/env bash
# Installs Slurm for the test that starts a cluster of its own. Debian starts each daemon as it installs it, so
# those that were not there before are turned off again. Run from the kit's root.
set -euo pipefail

new=()
for need in munged:munge slurmctld:slurmctld slurmd:slurmd; do
  [[ -x /usr/sbin/${need%:*} ]] || new+=("${need#*:}")
done
grader/tools/setup/setup.sh /usr/sbin/munged:munge /usr/sbin/slurmctld:slurmctld /usr/sbin/slurmd:slurmd sbatch:slurm-client

sudo=()
((EUID == 0)) || sudo=(sudo)
for service in "${new[@]}"; do
  if [[ -d /run/systemd/system ]]; then
    "${sudo[@]}" systemctl disable --now "$service"
  elif [[ -e /etc/init.d/$service ]]; then
    "${sudo[@]}" "/etc/init.d/$service" stop >/dev/null 2>&1 || true
  fi
done

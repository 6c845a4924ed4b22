# shellcheck shell=bash
# For setup.sh: pip, by which NVIDIA and MPICH's makers hand out their programs. Nothing of Python's is installed.

has_pip() { python3 -m pip --version >/dev/null 2>&1; }

# Debian and Ubuntu come with Python but without pip, which runs just as well from an unpacked package.
provide_pip() {
  has_pip && return
  if have python3 && ! is_administrator; then
    local -r tree=build/unpacked/python3-pip
    [[ -d $tree/usr ]] || unpack_package python3-pip $tree || true
    export PYTHONPATH=$tree/usr/lib/python3/dist-packages
    has_pip && return
  fi
  install_packages python3-pip
}

# Takes pip's command and its arguments.
run_pip() {
  provide_pip
  PIP_ROOT_USER_ACTION=ignore PIP_REQUIRE_VIRTUALENV=false PIP_USER=false \
    python3 -m pip "$1" --quiet --disable-pip-version-check --only-binary :all: "${@:2}"
}

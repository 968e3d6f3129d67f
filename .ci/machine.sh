# shellcheck shell=bash
# For `dev`: what this machine has, and installing what it lacks.

say() {
  printf 'dev: %s\n' "$*" >&2
}

wrong_usage() {
  say "$*; see ./dev help"
  exit 2
}

# A job for each core, but only one for each 2 GiB: compiling a layer can take that much.
job_count() {
  local cores kib limit
  cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  kib=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo 2>/dev/null || true)
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true) # A container's, in bytes.
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < kib)); then
    kib=$((limit / 1024))
  fi
  local fit=$((kib ? kib / (2 * 1024 * 1024) : cores))
  echo $((fit < 1 ? 1 : fit < cores ? fit : cores))
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# need PACKAGE...
# Another system may have the same software under other names, so there this only advises.
need() {
  local package missing=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then
    return
  elif is_debian_12; then
    apt_install "${missing[@]}"
  else
    say "this is not Debian 12; install your system's equivalents of: ${missing[*]}"
  fi
}

# apt_as_root PACKAGES ARGUMENT...
apt_as_root() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "there is no sudo; as root, run: apt-get update && apt-get install $1"
      exit 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  "${apt[@]}" "${@:2}" >&2
}

apt_install() {
  say "installing $*"
  apt_as_root "$*" update
  apt_as_root "$*" install --yes --no-install-recommends "$@"
}

# To install Debian's package would also start a Prometheus server, so only this is unpacked.
need_promtool() {
  local folder=build/tools/prometheus
  if command -v promtool >/dev/null || [[ -x $folder/usr/bin/promtool ]]; then
    return
  elif ! is_debian_12; then
    say "this is not Debian 12; install Prometheus's promtool"
    return
  fi
  say "unpacking promtool in $folder"
  mkdir -p "$folder"
  apt_as_root prometheus update
  (
    cd "$folder" || exit
    apt-get -qq -o APT::Sandbox::User="$(id -un)" download prometheus >&2
    dpkg-deb --fsys-tarfile prometheus_*.deb | tar -x ./usr/bin/promtool
    rm prometheus_*.deb
  )
}

# Debian does not package ruff.
ruff_version=0.16.9
ruff=build/tools/ruff-$ruff_version/bin/ruff

need_ruff() {
  local prefix=$PWD/${ruff%/bin/ruff}
  if [[ -x $ruff ]]; then
    return
  fi
  say "installing ruff $ruff_version in $prefix"
  if command -v micromamba >/dev/null; then
    # The program stands alone; its one heavy dependency is a Python for `python -m ruff`.
    micromamba create -q -y --no-deps -p "$prefix" -c conda-forge "ruff=$ruff_version" >&2
  else
    need python3-venv
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install --quiet "ruff==$ruff_version" >&2
  fi
}

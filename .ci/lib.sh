# shellcheck shell=bash disable=SC2034
# Shared by the scripts in this folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache_home=${XDG_CACHE_HOME:-$HOME/.cache}
tools=$cache_home/gocl-tools

say() { printf '==> %s\n' "$*" >&2; }
die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}
have() { command -v "$1" >/dev/null 2>&1; }

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    die "there is no sudo; run this as root: $*"
  fi
}

apt_update() {
  [ -z "${apt_updated:-}" ] || return 0
  apt_updated=yes
  # One dead source must not stop an install from the others.
  as_root apt-get -qq update || say "Some package lists could not be updated"
}

# apt_install PACKAGE... installs those that are missing.
apt_install() {
  have apt-get || die "there is no apt-get; install your system's equivalent of: $*"
  local package missing=()
  for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing with apt-get: ${missing[*]}"
  apt_update
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=300 \
    --no-install-recommends install "${missing[@]}" >/dev/null
}

# install_once PREFIX FUNCTION [ARG...] has FUNCTION PREFIX ARG... make that folder, unless it is complete.
install_once() {
  [ ! -e "$1/.complete" ] || return 0
  say "Installing $1"
  rm -rf "$1"
  "$2" "$1" "${@:3}" >&2
  touch "$1/.complete"
}

# conda_create PREFIX SPEC...
conda_create() {
  local tool
  for tool in micromamba mamba conda ''; do
    [ -n "$tool" ] || die "${*:2} comes from conda-forge: install micromamba, mamba or conda"
    if have "$tool"; then break; fi
  done
  "$tool" create -q -y -p "$1" --override-channels -c conda-forge "${@:2}"
}

# pip_install PREFIX ARG...
pip_install() {
  python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install -q --only-binary :all: --target "$@"
}

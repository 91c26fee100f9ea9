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

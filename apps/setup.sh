# shellcheck shell=bash
# Shared by every script of the project: installs what is missing, and builds.
# Everything here writes to standard error, so that standard output stays the program's own.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/posebake
cores=$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

say() { echo "posebake: $*" >&2; }

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    say "this needs root, and there is no sudo; run as root: $*"
    exit 2
  fi
}

# install_packages NAME...: Debian's names. Elsewhere it only names them, once.
install_packages() {
  local name missing=()
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    [ -f "$root/build/CMakeCache.txt" ] ||
      say "this is not Debian or Ubuntu; please have your system's equivalents of: $*"
    return
  fi
  local installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for name; do
    grep -qxF "installed $name" <<<"$installed" || missing+=("$name")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "installing ${missing[*]}"
  as_root apt-get update -qq </dev/null >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# install_build_packages [NAME]...: what the program itself needs, and these.
install_build_packages() {
  install_packages g++ cmake ninja-build ccache libeigen3-dev libfmt-dev libspdlog-dev libcli11-dev \
    nlohmann-json3-dev libfast-float-dev libsimdjson-dev libstb-dev libgif-dev fonts-mplus \
    zlib1g-dev libminizip-dev libutfcpp-dev rapidjson-dev libasio-dev "$@"
}

# Debian renamed Catch2's package when it went to version 3.
catch_package() {
  if apt-cache show libcatch2-dev >/dev/null 2>&1; then echo libcatch2-dev; else echo catch2; fi
}

# install_node_modules FOLDER: installs FOLDER's package.json outside the tree, and prints where.
install_node_modules() {
  command -v npm >/dev/null || install_packages nodejs npm
  local place
  place=$cache/node-$(cksum <"$1/package.json" | cut -d' ' -f1)
  if [ ! -f "$place/installed" ]; then
    say "installing the npm packages of ${1#"$root"/}"
    mkdir -p "$place"
    cp "$1/package.json" "$place"
    (cd "$place" && npm install --silent --no-audit --no-fund </dev/null >&2 && touch installed) || exit 2
  fi
  echo "$place/node_modules"
}

# Installs what the Python package's tests and linters need outside the tree, and prints where its programs are.
# PYTHON names another interpreter than python3.
install_python_packages() {
  install_packages python3 python3-dev python3-venv libgl1
  local python=${PYTHON:-python3} list=$root/tests/python/requirements.txt place
  place=$cache/python-$({ "$python" -c 'import sys; print(sys.version, sys.base_prefix)' && cat "$list"; } | cksum | cut -d' ' -f1)
  if [ ! -f "$place/installed" ]; then
    say "installing the Python packages of ${list#"$root"/}"
    { "$python" -m venv --clear "$place" && "$place/bin/python" -m pip install -q --disable-pip-version-check -r "$list" &&
      touch "$place/installed"; } </dev/null >&2 || exit 2
  fi
  echo "$place/bin"
}

# build FOLDER TARGET [CMAKE OPTION]...: says nothing if the target is up to date.
build() {
  local folder=$root/$1 target=$2 options=("${@:3}")
  # Relative paths let any checkout share the compiler cache.
  export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  if [ ! -f "$folder/CMakeCache.txt" ]; then
    say "building in $1; the first time takes a few minutes"
    command -v ninja >/dev/null && options+=(-G Ninja)
    command -v ccache >/dev/null && options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
    options=(-DCMAKE_BUILD_TYPE=Release "${options[@]}")
  fi
  [ -z "${POSEBAKE_WERROR:-}" ] || options+=("-DPOSEBAKE_WERROR=$POSEBAKE_WERROR")
  local log
  if [ ${#options[@]} -gt 0 ] && ! log=$(cmake -S "$root" -B "$folder" "${options[@]}" 2>&1 </dev/null); then
    rm -f "$folder/CMakeCache.txt"
    echo "$log" >&2
    exit 2
  fi
  cmake --build "$folder" --target "$target" -j "$cores" </dev/null 2>&1 |
    { grep --line-buffered -vE '^ninja: no work|Re-checking globbed|Built target' || true; } >&2 || exit 2
}

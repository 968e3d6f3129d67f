# shellcheck shell=bash
# For `dev`: Node, and the package that holds the TypeScript client and the viewer.

web=client_examples/web

# need_modules FOLDER
need_modules() {
  # A Node from elsewhere would conflict with Debian's.
  command -v node >/dev/null || need nodejs npm
  command -v npm >/dev/null || need npm
  local installed=$1/node_modules/.installed-lock.json
  if ! cmp -s "$1/package-lock.json" "$installed"; then
    say "installing the npm packages of $1"
    npm --prefix "$1" ci --no-audit --no-fund >&2 || return
    cp "$1/package-lock.json" "$installed"
  fi
}

need_web_modules() {
  need_modules "$web"
}

# web_script NAME [ARGUMENT...]
web_script() {
  npm --prefix "$web" run --silent "$1" -- "${@:2}" >&2
}

# build_viewer BUILD_FOLDER
build_viewer() {
  need_web_modules
  web_script build "$PWD/$1/web"
}

# biome [FLAG...]
biome() {
  "$web/node_modules/.bin/biome" check --error-on-warnings "$@" "$web" tests/web tests/bench
}

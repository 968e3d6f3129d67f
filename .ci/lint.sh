# shellcheck shell=bash
# For `dev`: the formatters and linters. Paths are relative to the top of the repository.

# The `lint` preset's folder. Clang's analyzer follows a unity file into the sources that it
# includes only if the unity file's path has "UnifiedSource" in it.
tidy_folder=build/UnifiedSource

check_layer_names() {
  local layer
  for layer in "$@"; do
    if [[ ! $layer =~ ^[a-z]+$ || (! -d server/$layer && ! $layer =~ ^(bench|fuzz|sim)$) ]]; then
      wrong_usage "'$layer' is not a folder in server/, nor bench, fuzz or sim"
    fi
  done
}

# clang_format FLAG [LAYER...]
clang_format() {
  local flag=$1 layer folder folders=()
  shift
  for layer in "${@:-.}"; do
    for folder in {server,tests}/"$layer"; do
      [[ ! -d $folder ]] || folders+=("$folder")
    done
  done
  if (($# == 0)); then
    clang-format-19 --Werror "$flag" {client_examples,tests}/csharp/*.cs \
      client_examples/csharp/Camrig/*.cs || return
  fi
  find "${folders[@]}" -name node_modules -prune -o \( -name '*.cpp' -o -name '*.h' \) \
    -exec clang-format-19 --Werror "$flag" {} +
}

# clang_tidy JOBS [LAYER...]
# Most of its time goes on library headers, so it reads each layer as one unity file. Releases
# before 22 also run every check on those headers, and take several times as long.
clang_tidy() {
  local jobs=$1 layers protos
  shift
  layers=$(IFS='|' && echo "${*:-[a-z]+}")
  protos=(proto/camrig/v1/*.proto)
  cmake --build "$tidy_folder" --target "${protos[@]/%.proto/.pb.h}" >/dev/null || return
  # Settings are looked up from the unity file, not from the sources in it.
  cp tests/.clang-tidy "$tidy_folder/tests/" || return
  local patterns=("/(camrig_($layers)|($layers)_test)\.dir/" "/server/($layers)/[a-z_]+\.cpp$")
  if [[ cli =~ ^($layers)$ ]]; then
    patterns+=('/camrig\.dir/')
  fi
  run-clang-tidy-22 -quiet -j "$jobs" -p "$tidy_folder" "${patterns[@]}" 2>&1 |
    sed -E '/^([0-9]+ warnings? generated\.)?$/d'
}

# lint JOBS [LAYER...]
# Runs every tool even after one fails, so that one run shows all there is to fix.
lint() {
  local jobs=$1 failed=()
  shift
  clang_format --dry-run "$@" || failed+=(clang-format)
  if (($# == 0)); then
    need_ruff
    # shellcheck disable=SC2154 # machine.sh sets it.
    "$ruff" check --quiet || failed+=("ruff check")
    "$ruff" format --check --quiet || failed+=("ruff format")
    (cd client_examples/python && mypy --strict) || failed+=(mypy)
    need_web_modules
    biome || failed+=(biome)
    web_script typecheck || failed+=(tsc)
    shellcheck --external-sources dev .ci/run .ci/*.sh || failed+=(shellcheck)
  fi
  clang_tidy "$jobs" "$@" || failed+=(clang-tidy)
  if ((${#failed[@]} > 0)); then
    say "failed: ${failed[*]}"
    exit 1
  fi
}

format() {
  need_ruff
  need_web_modules
  clang_format -i
  biome --write --linter-enabled=false
  "$ruff" check --quiet --select I --fix
  "$ruff" format --quiet
}

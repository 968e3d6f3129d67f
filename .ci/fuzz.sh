# shellcheck shell=bash
# For `dev`: running the fuzzers of tests/fuzz. Paths are relative to the top of the repository.

# fuzz_one BUILD_FOLDER LIBFUZZER_FLAGS TARGET
# Prints a line if it finds nothing, and otherwise the report and how to see it again.
fuzz_one() {
  local program=$1/tests/fuzz/camrig_fuzz work=$1/fuzzing/$3 target=$3 flags inputs
  read -ra flags <<<"$2"
  inputs=("$work/corpus" "$work/seeds")
  [[ ! -d tests/fuzz/regressions/$target ]] || inputs+=("tests/fuzz/regressions/$target")
  mkdir -p "$work/corpus"
  # Standard error is closed to camrig's own log. libFuzzer and the sanitizers keep a copy of it.
  if "$program" --target="$target" --prepare="$work" >"$work/log" 2>&1 &&
    "$program" --target="$target" -dict="$work/dictionary" -artifact_prefix="$work/" \
      -max_len=40000 -timeout=30 -entropic_scale_per_exec_time=1 -close_fd_mask=2 \
      "${flags[@]}" "${inputs[@]}" >"$work/log" 2>&1; then
    printf '%-10s %s\n' "$target" "$(grep -a -m1 'DONE' "$work/log" | tr -s '\t ' ' ')"
  else
    grep -av '^#[0-9]' "$work/log" | cut -c-200 | tail -n 80
    echo "$target FAILED. To run an input again: $program --target=$target FILE"
    return 1
  fi
}

# fuzz JOBS BUILD_FOLDER LIBFUZZER_FLAGS [TARGET...]
fuzz() {
  local jobs=$1 folder=$2 flag_text=$3 target all
  shift 3
  all=$("$folder/tests/fuzz/camrig_fuzz" --list)
  for target in "$@"; do
    grep -qxF -- "$target" <<<"$all" ||
      wrong_usage "there is no fuzzer '$target', only: ${all//$'\n'/ }"
  done
  export -f fuzz_one
  xargs -n 1 -P "$jobs" bash -c 'fuzz_one "$@"' bash "$folder" "$flag_text" <<<"${*:-$all}" ||
    exit 1
}

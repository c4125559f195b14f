# What `.ci/run` and `.ci/ports` share. They read it in the repository's top folder.
export CARGO_TARGET_DIR=$PWD/target CARGO_INCREMENTAL=0

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

install_packages() {
  local sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
  fi
}

# A check that runs no test has not passed.
some_tests() {
  cargo test --locked --test it -- "$@" | tee target/ci-tests.log
  grep -q 'test result: ok. [1-9]' target/ci-tests.log
}

ignored_tests() { some_tests --ignored "$@"; }

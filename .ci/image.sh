# shellcheck shell=bash disable=SC2154 # `dev` sets the variables.
# For `dev`: the Debian package and the container image. Their checks are in tests/deploy.

need_deb_tools() {
  need "${build_packages[@]}" dpkg-dev file ca-certificates
  need_web_modules
}

build_deb() {
  need_deb_tools
  configure deb
  build_viewer build/deb
  compile deb camrig
  rm -f build/deb/camrig_*.deb
  (cd build/deb && cpack >&2)
  echo "$PWD"/build/deb/camrig_*.deb
}

# Mounting, and becoming another user, take root.
as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    sudo --preserve-env=http_proxy,https_proxy,no_proxy "$@"
  fi
}

# bootstrap_debian TARGET [MMDEBSTRAP_ARGUMENT...]
# The least Debian 12 that has apt, by way of this machine's own mirrors and proxy.
bootstrap_debian() {
  need mmdebstrap
  apt_as_root mmdebstrap update
  local sources proxy=
  # shellcheck disable=SC2016 # The fields are apt's.
  sources=$(apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' \
    'Origin: Debian' 'Identifier: Packages' | grep ' bookworm' | sort -u) || {
    say "this needs Debian 12 among apt's sources"
    exit 1
  }
  eval "$(apt-config shell proxy Acquire::http::Proxy)"
  say "making a minimal Debian 12 in $1"
  as_root mmdebstrap --quiet --variant=apt ${proxy:+"--aptopt=Acquire::http::Proxy \"$proxy\""} \
    "${@:2}" bookworm "$1" - <<<"$sources"
}

# check_package [DEB]
check_package() {
  (($# <= 1)) || wrong_usage "package takes one file, or nothing"
  local folder=$root/build/package deb
  need git iproute2 python3 g++ cmake ninja-build
  if (($# == 1)); then
    deb=$(cd "$OLDPWD" && realpath -e "$1")
  else
    as_root rm -rf "$folder/clone"
    git clone --quiet "file://$root" "$folder/clone"
    deb=$("$folder/clone/dev" deb)
  fi
  mkdir -p "$folder"
  as_root rm -rf --one-file-system "$folder/root"
  # shellcheck disable=SC2016 # mmdebstrap gives its hooks the root as $1.
  bootstrap_debian "$folder/root" --customize-hook="upload ${deb@Q} /tmp/camrig.deb" \
    --customize-hook='chroot "$1" apt-get install -qq --yes --no-install-recommends /tmp/camrig.deb'
  as_root "$python" -B tests/deploy/check_package.py "$folder/root"
  as_root rm -rf --one-file-system "$folder/root"
  say "$deb works: $(($(stat -c %s "$deb") / 1000)) kB"
}

# Sets `flags` to what either engine is given.
set_image_flags() {
  local name version authorities=${NODE_EXTRA_CA_CERTS:-}
  version=$(sed -n 's/^project(camrig VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
  flags=(
    --file docker/Dockerfile --tag camrig --build-arg "CAMRIG_JOBS=$jobs"
    --build-arg "VERSION=$version" --build-arg "REVISION=$(git rev-parse HEAD 2>/dev/null)"
  )
  for name in http_proxy https_proxy no_proxy; do
    [[ -z ${!name:-} ]] || flags+=(--build-arg "$name=${!name}")
  done
  if command -v npm >/dev/null; then
    flags+=(--build-arg "NPM_CONFIG_REGISTRY=$(npm config get registry)")
    [[ -f $authorities ]] || authorities=$(npm config get cafile)
  fi
  [[ ! -f $authorities ]] || flags+=(--secret "id=ca,src=$authorities")
}

# These need nothing of the kernel, and no registry. The store is apart from the machine's own.
buildah_command=(buildah --storage-driver vfs --root "$root/build/image/store"
  --runroot "$root/build/image/run")

# As Debian's own slim image, it leaves out documents and translations.
make_base_image() {
  local base=$root/build/image/base.tar container
  bootstrap_debian "$base" --dpkgopt='path-exclude=/usr/share/'{doc,info,locale,man}'/*' \
    --dpkgopt='path-include=/usr/share/doc/*/copyright'
  container=$(as_root "${buildah_command[@]}" from scratch)
  as_root "${buildah_command[@]}" add --quiet "$container" "$base" /
  as_root "${buildah_command[@]}" config --env PATH=/usr/sbin:/usr/bin "$container"
  as_root "${buildah_command[@]}" commit --quiet --rm "$container" camrig-base >/dev/null
}

# build_with_buildah FLAG...
build_with_buildah() {
  need buildah iproute2
  as_root rm -rf --one-file-system build/image
  mkdir -p build/image
  make_base_image
  # The OCI format has no health check.
  as_root "${buildah_command[@]}" build --isolation chroot --pull-never --format docker \
    --build-arg BASE=localhost/camrig-base "$@" . >&2
  as_root "${buildah_command[@]}" push --quiet camrig docker-archive:build/image/camrig.tar:camrig
}

# check_image [ENGINE]
check_image() {
  local engine=${1:-} flags
  [[ $* =~ ^(docker|buildah)?$ ]] || wrong_usage "image takes docker, buildah or nothing"
  if [[ -z $engine ]]; then
    engine=$(docker info >/dev/null 2>&1 && echo docker || echo buildah)
  fi
  say "building the image with $engine"
  need python3
  set_image_flags
  if [[ $engine == docker ]]; then
    docker build "${flags[@]}" . >&2
    "$python" -B tests/deploy/check_image.py docker
  else
    build_with_buildah "${flags[@]}"
    as_root "$python" -B tests/deploy/check_image.py "${buildah_command[@]}"
    say "build/image/camrig.tar is the image, for 'docker load'"
  fi
}

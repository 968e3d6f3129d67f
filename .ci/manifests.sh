# shellcheck shell=bash
# For `dev`: the tools that validate the compose file and the Kubernetes manifests.

# Debian packages no API server.
manifest_packages=(kubernetes-server=1.34 kubernetes-client=1.34 etcd=3 docker-compose=5)
manifest_tools=(kube-apiserver kubectl etcd docker-compose)

need_manifest_tools() {
  local tool missing=() prefix=$PWD/build/tools/kubernetes
  PATH=$prefix/bin:$PATH
  for tool in "${manifest_tools[@]}"; do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  if ((${#missing[@]} == 0)); then
    return
  elif ! command -v micromamba >/dev/null; then
    say "put ${missing[*]} on the PATH; or micromamba, to get them from conda-forge"
    exit 1
  fi
  say "installing ${manifest_packages[*]} in $prefix"
  micromamba create -q -y -p "$prefix" -c conda-forge "${manifest_packages[@]}" >&2
}

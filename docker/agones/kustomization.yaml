# A server for each match, kept ready by Agones. See docs/deployment.md.
#
#   camrig token game --role feeder --tokens docker/agones/tokens.toml > game.token
#   kubectl apply -k docker/agones
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# One that Agones was installed to serve, and that allows host ports.
namespace: default

resources:
  - fleet.yaml
  - autoscaler.yaml

# Say where you pushed the image.
images:
  - name: camrig
    newName: camrig
    newTag: latest

# Git ignores tokens.toml. The name is fixed, since kustomize does not follow it into a Fleet.
secretGenerator:
  - name: camrig-tokens
    files: [tokens.toml]
    options: {disableNameSuffixHash: true}

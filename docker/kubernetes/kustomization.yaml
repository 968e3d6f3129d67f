# An origin, NATS and autoscaled relays. See docs/deployment.md.
#
#   camrig token game --role feeder --tokens docker/kubernetes/tokens.toml > game.token
#   kubectl apply -k docker/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: camrig

resources:
  - namespace.yaml
  - nats.yaml
  - origin.yaml
  - relay.yaml

# Say where you pushed the image.
images:
  - name: camrig
    newName: camrig
    newTag: latest

# A change to either file restarts the pods that use it. Git ignores tokens.toml.
secretGenerator:
  - name: tokens
    files: [tokens.toml]
configMapGenerator:
  - name: scene
    files: [scene.toml]

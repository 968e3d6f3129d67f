apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: camrig
spec:
  scheduling: Packed
  template:
    spec:
      # One port of the node for both protocols, so datagrams reach their connection's server.
      ports:
        - {name: camrig, portPolicy: Dynamic, containerPort: 7760, protocol: TCPUDP}
      health: {initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 3}
      template:
        spec:
          # A Service named camrig would otherwise set CAMRIG_PORT to a URL.
          enableServiceLinks: false
          # Agones adds the liveness probe, and its sidecar.
          containers:
            - name: camrig
              image: camrig
              imagePullPolicy: IfNotPresent
              args: [serve, /usr/share/camrig/scenes/public.toml]
              env:
                - {name: CAMRIG_AGONES, value: "true"}
                - {name: CAMRIG_STOP_WHEN_IDLE, value: 2m}
                - {name: CAMRIG_TOKENS, value: /etc/camrig/tokens/tokens.toml}
                # Without this, a spectator needs a token.
                - {name: CAMRIG_ANONYMOUS, value: spectator}
                - {name: CAMRIG_LOG_FORMAT, value: json}
                # To refuse what the pod has no memory or CPU for.
                - name: CAMRIG_LIMIT
                  value: connections=400,triangles=1000000,level_bytes=128MiB,spectator_backlog_bytes=128MiB
              resources:
                requests: {cpu: 300m, memory: 256Mi}
                limits: {cpu: "2", memory: 1Gi}
              # Not on the pod, where it would apply to the sidecar too.
              securityContext:
                runAsNonRoot: true
                runAsUser: 10001
                runAsGroup: 10001
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              volumeMounts:
                - {name: tokens, mountPath: /etc/camrig/tokens, readOnly: true}
          volumes:
            - name: tokens
              secret: {secretName: camrig-tokens}

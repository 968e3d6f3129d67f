# One pod: rooms are not shared. A StatefulSet ends it before it starts the next on the same logs.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: origin
spec:
  replicas: 1
  serviceName: origin
  selector:
    matchLabels: {app.kubernetes.io/name: camrig, app.kubernetes.io/component: origin}
  template:
    metadata:
      labels: {app.kubernetes.io/name: camrig, app.kubernetes.io/component: origin}
    spec:
      automountServiceAccountToken: false
      # A Service named camrig would otherwise set CAMRIG_PORT to a URL.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: camrig
          image: camrig
          imagePullPolicy: IfNotPresent
          args: [serve, /etc/camrig/scene/scene.toml]
          env:
            - {name: CAMRIG_TOKENS, value: /etc/camrig/tokens/tokens.toml}
            - {name: CAMRIG_PUBLISH, value: "nats://nats:4222"}
            - {name: CAMRIG_RECORD, value: /var/lib/camrig}
            - {name: CAMRIG_RESUME, value: "true"}
            - {name: CAMRIG_MAX_DISK, value: 16GB}
            - {name: CAMRIG_LOG_FORMAT, value: json}
            # The Service's names, for WebSockets and the viewer.
            - name: CAMRIG_ALLOW_HOST
              value: origin,origin.camrig,origin.camrig.svc,origin.camrig.svc.cluster.local
            # To refuse a level or a backlog before the memory limit kills the pod.
            - name: CAMRIG_LIMIT
              value: triangles=1000000,level_bytes=128MiB,spectator_backlog_bytes=256MiB
          ports:
            - {name: tcp, containerPort: 7760, protocol: TCP}
            - {name: udp, containerPort: 7760, protocol: UDP}
          # The port opens only after the logs have been read.
          startupProbe:
            httpGet: {path: /healthz, port: tcp}
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: tcp}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: tcp}
            periodSeconds: 5
            timeoutSeconds: 3
          # One thread ticks. A limit of one core would let the others get it throttled.
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: logs, mountPath: /var/lib/camrig}
            - {name: scene, mountPath: /etc/camrig/scene, readOnly: true}
            - {name: tokens, mountPath: /etc/camrig/tokens, readOnly: true}
      volumes:
        - name: scene
          configMap: {name: scene}
        - name: tokens
          secret: {secretName: tokens}
  volumeClaimTemplates:
    - metadata:
        name: logs
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
# For feeders and operators in the cluster. With one pod, datagrams reach their connection's.
apiVersion: v1
kind: Service
metadata:
  name: origin
spec:
  selector: {app.kubernetes.io/name: camrig, app.kubernetes.io/component: origin}
  ports:
    - {name: tcp, port: 7760, targetPort: tcp, protocol: TCP}
    - {name: udp, port: 7760, targetPort: udp, protocol: UDP}

apiVersion: apps/v1
kind: Deployment
metadata:
  name: relay
spec:
  # A relay's spectators all reconnect when it goes, so few go at a time.
  strategy:
    rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}
  minReadySeconds: 10
  selector:
    matchLabels: {app.kubernetes.io/name: camrig, app.kubernetes.io/component: relay}
  template:
    metadata:
      labels: {app.kubernetes.io/name: camrig, app.kubernetes.io/component: relay}
    spec:
      automountServiceAccountToken: false
      # A Service named camrig would otherwise set CAMRIG_PORT to a URL.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      # A load balancer shares connections among nodes, so each should have as many relays.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: camrig, app.kubernetes.io/component: relay}
      containers:
        - name: camrig
          image: camrig
          imagePullPolicy: IfNotPresent
          args: [relay]
          env:
            - {name: CAMRIG_NATS, value: "nats://nats:4222"}
            - {name: CAMRIG_TOKENS, value: /etc/camrig/tokens/tokens.toml}
            # Without this, a spectator needs a token.
            - {name: CAMRIG_ANONYMOUS, value: spectator}
            # The load balancer's name is not known here, and a relay can change nothing.
            - {name: CAMRIG_ALLOW_HOST, value: "*"}
            - {name: CAMRIG_DRAIN, value: "3"}
            - {name: CAMRIG_LOG_FORMAT, value: json}
            # About what one thread can feed. Past it, newcomers are refused so that the rest keep up.
            # Behind a proxy that hides addresses, add address_connections=1100,address_cpu_share=1.
            - {name: CAMRIG_LIMIT, value: connections=1100}
          ports:
            - {name: tcp, containerPort: 7760, protocol: TCP}
          readinessProbe:
            httpGet: {path: /readyz, port: tcp}
            periodSeconds: 2
            timeoutSeconds: 2
          # Not /readyz, which fails while NATS is away: a restart would only drop the spectators.
          livenessProbe:
            httpGet: {path: /healthz, port: tcp}
            timeoutSeconds: 3
          # One thread sends. A limit of one core would let the others get it throttled.
          resources:
            requests: {cpu: "1", memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tokens, mountPath: /etc/camrig/tokens, readOnly: true}
      volumes:
        - name: tokens
          secret: {secretName: tokens}
---
# No UDP: a Service picks a pod for each protocol apart, and only the connection's knows its key.
apiVersion: v1
kind: Service
metadata:
  name: relay
spec:
  type: LoadBalancer
  # Keeps spectators' addresses, which would otherwise be the nodes' and share their limits.
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/name: camrig, app.kubernetes.io/component: relay}
  ports:
    - {name: tcp, port: 7760, targetPort: tcp, protocol: TCP}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: relay
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: relay}
  minReplicas: 2
  maxReplicas: 50
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    # Not during half-time, and then a few at a time.
    scaleDown:
      stabilizationWindowSeconds: 1200
      policies:
        - {type: Percent, value: 10, periodSeconds: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: relay
spec:
  maxUnavailable: 10%
  # No relay is ready while NATS is away, and that must not hold up the draining of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: camrig, app.kubernetes.io/component: relay}

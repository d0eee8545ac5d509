# The bot workers, scaled on `wyps_bot_workers_wanted`. See docs/scaling.md.
apiVersion: apps/v1
kind: Deployment
metadata: {name: bots, namespace: wyps}
spec:
  selector:
    matchLabels: {app: bots}
  template:
    metadata:
      labels: {app: bots}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: bots
          image: wyps:local
          args: [worker, --queue, bots, --processes, "1:2"]
          envFrom:
            - secretRef: {name: wyps}
          readinessProbe:
            exec:
              command: [wyps, probe, bots]
            periodSeconds: 30
            timeoutSeconds: 8
          resources:
            # A core for each process.
            requests: {cpu: "2", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: bots, namespace: wyps}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: bots}
  minReplicas: 1
  # Each pod holds up to 9 connections to Postgres.
  maxReplicas: 5
  metrics:
    - type: External
      external:
        metric: {name: wyps_bot_workers_wanted}
        # The most processes in one pod.
        target: {type: AverageValue, averageValue: "2"}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 120}

# The web server and every worker but the bots'. See docs/scaling.md.
apiVersion: v1
kind: Namespace
metadata:
  name: wyps
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: keys, namespace: wyps}
spec:
  # More than one web pod needs ReadWriteMany, since all must sign with one key.
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: wyps}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8000"}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: web
          image: wyps:local
          args: [web, --host, 0.0.0.0, --port, "8000", --web-processes, "2"]
          envFrom:
            - secretRef: {name: wyps}
          ports:
            - {name: http, containerPort: 8000}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          resources:
            requests: {cpu: "1", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: keys, mountPath: /data}
      volumes:
        - name: keys
          persistentVolumeClaim: {claimName: keys}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: wyps}
spec:
  selector: {app: web}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: workers, namespace: wyps}
spec:
  replicas: 1
  selector:
    matchLabels: {app: workers}
  template:
    metadata:
      labels: {app: workers}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: workers
          image: wyps:local
          args: [worker, --queue, projections, --queue, deadlines, --queue, pairings, --queue, mail]
          envFrom:
            - secretRef: {name: wyps}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}

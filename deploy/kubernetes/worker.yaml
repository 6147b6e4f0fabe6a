apiVersion: apps/v1
kind: Deployment
metadata:
  name: stallmanite-worker
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: stallmanite
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: stallmanite
        app.kubernetes.io/component: worker
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          # Replace this with the image that you built and pushed.
          image: stallmanite:0.3.0
          args: [worker, --workers, "2", --listen, "0.0.0.0:8080"]
          envFrom:
            - configMapRef: { name: stallmanite }
          env:
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: { name: stallmanite, key: PGPASSWORD }
          ports:
            - name: http
              containerPort: 8080
          # /healthz fails while the database is away, which a restart would not mend.
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          livenessProbe:
            tcpSocket: { port: http }
          resources:
            requests: { cpu: "2", memory: 1Gi }
            # Each of `--workers` may compile for a check, a run and a game at once, in `compile_mib` each.
            limits: { memory: 13Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: cache, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: cache, emptyDir: {} }
        - { name: tmp, emptyDir: {} }

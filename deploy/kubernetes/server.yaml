apiVersion: v1
kind: Service
metadata:
  name: stallmanite
spec:
  selector:
    app.kubernetes.io/name: stallmanite
    app.kubernetes.io/component: server
  ports:
    - name: http
      port: 80
      targetPort: http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stallmanite-server
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: stallmanite
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: stallmanite
        app.kubernetes.io/component: server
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
        - name: server
          # Replace this with the image that you built and pushed.
          image: stallmanite:0.3.0
          args: [serve, --workers, "0"]
          envFrom:
            - configMapRef: { name: stallmanite }
            - secretRef: { name: stallmanite }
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
            requests: { cpu: 500m, memory: 512Mi }
            # Workers check the uploads. With none alive it checks one at a time, in `compile_mib`.
            limits: { memory: 5Gi }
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

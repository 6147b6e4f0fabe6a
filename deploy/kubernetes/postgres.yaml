# With a managed PostgreSQL, leave this file out and change DATABASE_URL in settings.yaml.
apiVersion: v1
kind: Service
metadata:
  name: stallmanite-postgres
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: stallmanite
    app.kubernetes.io/component: postgres
  ports:
    - name: postgres
      port: 5432
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: stallmanite-postgres
spec:
  serviceName: stallmanite-postgres
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: stallmanite
      app.kubernetes.io/component: postgres
  template:
    metadata:
      labels:
        app.kubernetes.io/name: stallmanite
        app.kubernetes.io/component: postgres
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: postgres:17
          args: [-c, max_connections=300]
          env:
            - name: POSTGRES_USER
              value: stallmanite
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: { name: stallmanite, key: PGPASSWORD }
            # The top of a volume may hold lost+found, which initdb refuses.
            - name: PGDATA
              value: /var/lib/postgresql/data/cluster
          ports:
            - name: postgres
              containerPort: 5432
          readinessProbe:
            exec:
              command: [pg_isready, --host, 127.0.0.1, --username, stallmanite]
            periodSeconds: 5
          resources:
            requests: { cpu: "1", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }

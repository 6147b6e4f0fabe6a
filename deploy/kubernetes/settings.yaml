# The environment of the servers and workers. The secret `stallmanite` adds PGPASSWORD:
#
#   kubectl create secret generic stallmanite --from-literal=PGPASSWORD="$(openssl rand -hex 24)"
apiVersion: v1
kind: ConfigMap
metadata:
  name: stallmanite
data:
  DATABASE_URL: postgres://stallmanite@stallmanite-postgres/stallmanite
  STALLMANITE_LOG_FORMAT: json
  # The ingress in front of the service `stallmanite`.
  STALLMANITE_TRUSTED_PROXIES: "1"

# A plain Ingress, for your cluster's default controller. Put your own host name in both places, and
# its certificate in the secret. The controller must let through a request of 175 MB, and wait ten
# minutes for an answer, since an upload or an export may wait for checks.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: stallmanite
spec:
  tls:
    - hosts: [contest.example.org]
      secretName: stallmanite-tls
  rules:
    - host: contest.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: stallmanite
                port: { name: http }

# For ingress-nginx. Put your own host name in both places, and its certificate in the secret.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: stallmanite
  annotations:
    # The default of 1 MB would refuse the largest module and its source.
    nginx.ingress.kubernetes.io/proxy-body-size: 175m
    # An upload or an export may wait for checks.
    nginx.ingress.kubernetes.io/proxy-read-timeout: "600"
spec:
  ingressClassName: nginx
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

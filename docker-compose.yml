# echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >>.env    (once)
# docker compose up --build --detach --scale worker=3
#
# The site is at http://127.0.0.1:8080, and `docker compose logs server` has the admin's first
# password. The other variables below can go in `.env` too; see docs/containers.md.

x-stallmanite: &stallmanite
  build: .
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  depends_on:
    postgres:
      condition: service_healthy

x-database: &database
  DATABASE_URL: postgres://stallmanite@postgres/stallmanite
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose one and put it in .env, as the top of docker-compose.yml shows}

services:
  postgres:
    image: postgres:17
    # A server holds up to 12 connections, and a worker up to 19.
    command: [postgres, -c, max_connections=300]
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: stallmanite
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [database]
    healthcheck:
      # Over TCP, since the first start listens on the socket alone and then restarts.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, stallmanite]
      interval: 2s
      retries: 60

  server:
    <<: *stallmanite
    command: [serve, --workers, "0"]
    environment:
      <<: *database
      STALLMANITE_BACKUPS: ${STALLMANITE_BACKUPS:-/data/backups}
      STALLMANITE_ADMIN_TOKEN: ${STALLMANITE_ADMIN_TOKEN:-}
      STALLMANITE_TRUSTED_PROXIES: ${STALLMANITE_TRUSTED_PROXIES:-0}
      # Passed on only if they are set.
      STALLMANITE_DOMAIN:
      STALLMANITE_OIDC_ISSUER:
      STALLMANITE_OIDC_CLIENT_ID:
      STALLMANITE_OIDC_CLIENT_SECRET:
      STALLMANITE_OIDC_NAME:
      STALLMANITE_NO_PASSWORDS:
    ports:
      - "${STALLMANITE_PUBLISH:-127.0.0.1:8080}:8080"
      - "${STALLMANITE_PUBLISH_HTTP:-127.0.0.1:}:8081"
    # For its backups and its certificate.
    volumes: ["server:/data"]
    # It writes a backup as it stops.
    stop_grace_period: 10m
    networks: [default, database]

  worker:
    <<: *stallmanite
    command: [worker, --listen, "0.0.0.0:8080"]
    environment: *database
    networks: [database]

networks:
  # Neither the database nor the workers can be reached from outside, or reach out.
  database:
    internal: true

volumes:
  postgres:
  server:

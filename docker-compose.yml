# The stack of `wyps up`, as containers. See docs/operating.md.
name: wyps

x-wyps: &wyps
  build:
    context: .
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  environment:
    WYPS_DATABASE_URL: postgresql://wyps:${WYPS_PASSWORD:?set WYPS_PASSWORD to a long secret of letters and digits}@postgres/wyps
    WYPS_REDIS_URL: redis://redis:6379/0
    WYPS_PUBLIC_URL: ${WYPS_PUBLIC_URL:-}
    WYPS_SMTP_URL: ${WYPS_SMTP_URL:-}
    WYPS_MAIL_FROM: ${WYPS_MAIL_FROM:-}
    WYPS_BOT_SECONDS: ${WYPS_BOT_SECONDS:-}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: wyps
      POSTGRES_PASSWORD: ${WYPS_PASSWORD:?set WYPS_PASSWORD to a long secret of letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it creates the database, the image runs a server on the socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "wyps"]
      interval: 2s
      retries: 30

  redis:
    image: redis:7.2-bookworm
    restart: unless-stopped
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 2s
      retries: 30

  web:
    <<: *wyps
    command: ["web", "--host", "0.0.0.0", "--port", "8000"]
    ports:
      - "${WYPS_LISTEN:-127.0.0.1:8000}:8000"
    volumes:
      # The signing key. No worker mounts it.
      - keys:/data

  projections:
    <<: *wyps
    command: ["worker", "--queue", "projections"]

  deadlines:
    <<: *wyps
    command: ["worker", "--queue", "deadlines"]

  pairings:
    <<: *wyps
    command: ["worker", "--queue", "pairings"]

  bots:
    <<: *wyps
    command: ["worker", "--queue", "bots"]

  mail:
    <<: *wyps
    command: ["worker", "--queue", "mail"]

volumes:
  postgres:
  keys:

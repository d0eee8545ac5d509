# The platform as containers, behind a TLS proxy. See docs/operating.md.
name: wyps

x-hardened: &hardened
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  cap_drop: [ALL]
  logging:
    driver: local

x-servers: &servers
  WYPS_DATABASE_URL: postgresql://wyps:${WYPS_PASSWORD:?set WYPS_PASSWORD to a long secret of letters and digits}@postgres:5432/wyps
  WYPS_REDIS_URL: redis://:${WYPS_PASSWORD:?}@redis:6379/0
  WYPS_LOG_LEVEL: ${WYPS_LOG_LEVEL:-info}
  WYPS_LADDER_GAMES: ${WYPS_LADDER_GAMES:-}
  WYPS_LADDER_AT_ONCE: ${WYPS_LADDER_AT_ONCE:-}

x-mail: &mail
  WYPS_PUBLIC_URL: ${WYPS_PUBLIC_URL:?set WYPS_PUBLIC_URL to the site's address, such as https://wyps.example.org}
  WYPS_SMTP_URL: ${WYPS_SMTP_URL:-}
  WYPS_MAIL_FROM: ${WYPS_MAIL_FROM:-}

x-wyps: &wyps
  <<: *hardened
  build:
    context: .
    dockerfile: deploy/Dockerfile
  user: wyps
  init: true
  stop_grace_period: 30s
  environment:
    <<: [*servers, *mail]
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-health: &health
  interval: 10s
  timeout: 8s
  retries: 3
  start_period: 60s

services:
  postgres:
    <<: *hardened
    image: postgres:17-bookworm
    user: postgres
    command: ["postgres", "-c", "max_connections=300", "-c", "jit=off", "-c", "autovacuum_naptime=10s"]
    shm_size: 256mb
    stop_grace_period: 60s
    environment:
      POSTGRES_USER: wyps
      POSTGRES_PASSWORD: ${WYPS_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      # Over TCP: while it creates the database, the image runs a server on the socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "wyps"]

  redis:
    <<: *hardened
    image: redis:7.2-bookworm
    user: redis
    # The password goes by standard input, since anyone on the host can read a command line.
    command: ["sh", "-c", "exec redis-server --save '' - <<END\nrequirepass $$REDISCLI_AUTH\nEND"]
    environment:
      REDISCLI_AUTH: ${WYPS_PASSWORD:?}
    healthcheck:
      <<: *health
      test: ["CMD", "redis-cli", "-e", "ping"]

  migrate:
    <<: *wyps
    command: ["migrate"]
    restart: "no"
    environment: *servers
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *wyps
    command: ["web", "--host", "0.0.0.0", "--port", "8000", "--web-processes", "${WYPS_WEB_PROCESSES:-2}"]
    environment:
      <<: [*servers, *mail]
      WYPS_RATE_LIMITS: ${WYPS_RATE_LIMITS:-on}
      WYPS_ORGANISING: ${WYPS_ORGANISING:-everyone}
      WYPS_ROSTERS: ${WYPS_ROSTERS:-everyone}
      # Its port is not published, so only this file's own containers can reach it.
      WYPS_TRUSTED_PROXIES: 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16
    networks: [default, edge]
    volumes:
      # The signing key. No worker mounts it.
      - keys:/data
    healthcheck:
      <<: *health
      test: ["CMD", "wyps", "probe", "web", "--port", "8000"]

  projections:
    <<: *wyps
    command: ["worker", "--queue", "projections"]
    healthcheck:
      <<: *health
      test: ["CMD", "wyps", "probe", "projections"]

  deadlines:
    <<: *wyps
    command: ["worker", "--queue", "deadlines"]
    healthcheck:
      <<: *health
      test: ["CMD", "wyps", "probe", "deadlines"]

  pairings:
    <<: *wyps
    command: ["worker", "--queue", "pairings"]
    healthcheck:
      <<: *health
      test: ["CMD", "wyps", "probe", "pairings"]

  bots:
    <<: *wyps
    command: ["worker", "--queue", "bots"]
    environment:
      <<: *servers
      WYPS_BOT_SECONDS: ${WYPS_BOT_SECONDS:-}
      WYPS_MINING_PAUSE: ${WYPS_MINING_PAUSE:-}
    healthcheck:
      <<: *health
      test: ["CMD", "wyps", "probe", "bots"]

  mail:
    <<: *wyps
    command: ["worker", "--queue", "mail"]
    healthcheck:
      <<: *health
      test: ["CMD", "wyps", "probe", "mail"]

  proxy:
    <<: *hardened
    build:
      context: deploy
      dockerfile: proxy.Dockerfile
    user: "65534"
    # The image's program has this capability set on its file, and does not start without it.
    cap_add: [NET_BIND_SERVICE]
    # Without the address's path: even a lone slash would make Caddy serve that one path only.
    command:
      - sh
      - -c
      - >-
        export WYPS_SITE="$$(echo "$$WYPS_PUBLIC_URL" | cut -d / -f 1-3)";
        exec caddy run --config /etc/caddy/Caddyfile --adapter caddyfile
    environment:
      WYPS_PUBLIC_URL: ${WYPS_PUBLIC_URL:?}
    ports: ["80:80", "443:443", "443:443/udp"]
    networks: [edge, public]
    volumes:
      - certificates:/data
    depends_on:
      web:
        condition: service_healthy
    healthcheck:
      <<: *health
      test: ["CMD", "wget", "-q", "-O", "/dev/null", "http://127.0.0.1:2020/"]

networks:
  edge:
    internal: true
  # Without IPv6 here, all visitors who use it would seem to come from the host's one address.
  public:
    enable_ipv6: true
    ipam:
      config:
        - subnet: ${WYPS_IPV6_SUBNET:-fd57:5950:5300::/64}

volumes:
  postgres:
  keys:
  certificates:

# Caddy for docker-compose.yml, with folders that a user other than root can write to.
FROM caddy:2-alpine
COPY Caddyfile /etc/caddy/Caddyfile
RUN chmod 644 /etc/caddy/Caddyfile && chown -R 65534 /data /config
USER 65534

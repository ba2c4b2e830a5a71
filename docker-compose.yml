# One server, with its games and its backups in volumes. For several nodes: deploy/cluster.yml.
# Any CONNECT4_ setting can be given in the shell or in .env. With CONNECT4_DOMAIN it serves HTTPS.
# Otherwise it serves port 8080, and needs CONNECT4_PUBLIC_URL for invite links.
services:
  connect4:
    extends:
      file: deploy/server.yml
      service: server
    environment:
      CONNECT4_BACKUP_TO: ${CONNECT4_BACKUP_TO-/backups}
    ports:
      - "8080:8080"
      # Only a domain takes the host's 80 and 443. Without one these get spare ports, and lead nowhere.
      - "${CONNECT4_DOMAIN:+80:}80"
      - "${CONNECT4_DOMAIN:+443:}443"
    sysctls:
      # The server does not run as root.
      net.ipv4.ip_unprivileged_port_start: 0
    volumes:
      - games:/data
      - backups:/backups

  # An opponent in the lobby, so that a new server is not empty: docker compose --profile bot up
  bot:
    profiles: [bot]
    build:
      context: .
      dockerfile: deploy/Dockerfile
      target: bots
    command: play --stay --level medium --url ${CONNECT4_DOMAIN:+wss://}${CONNECT4_DOMAIN:-ws://connect4:8080}/ws
    environment:
      # Set this to a secret of 22 to 128 characters to keep the bot one player across restarts.
      CONNECT4_BOT_KEY: ${CONNECT4_BOT_KEY:-}
    depends_on: [connect4]
    restart: unless-stopped

volumes:
  backups:
  games:

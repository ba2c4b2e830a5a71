# The server's container, which docker-compose.yml and cluster.yml extend.
services:
  server:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # Compose passes on only what is listed. A name with no value is taken from the shell or from
    # .env, and is otherwise left unset.
    environment:
      CONNECT4_STORE: ${CONNECT4_STORE:-/data/connect4.db}
      CONNECT4_ACME_DIRECTORY:
      CONNECT4_ADMIN_TOKEN:
      CONNECT4_ADVERTISE:
      CONNECT4_ALLOW_ORIGIN:
      CONNECT4_BACKUPS:
      CONNECT4_BACKUP_TO:
      CONNECT4_CHAT:
      CONNECT4_CHAT_RATE:
      CONNECT4_DOMAIN:
      CONNECT4_EVENT_RATE:
      CONNECT4_FIRST_MOVE_S:
      CONNECT4_GRACE_S:
      CONNECT4_HEADER_TIMEOUT_S:
      CONNECT4_KEEP_GAMES_DAYS:
      CONNECT4_LIMIT_EXEMPT:
      CONNECT4_LISTEN:
      CONNECT4_LOG_FORMAT:
      CONNECT4_LOG_LEVEL:
      CONNECT4_MAX_ENTRANTS:
      CONNECT4_MAX_EVENTS:
      CONNECT4_MAX_LAG_MS:
      CONNECT4_MAX_MESSAGE_BYTES:
      CONNECT4_MAX_ROOMS:
      CONNECT4_MAX_SOCKETS:
      CONNECT4_MESSAGE_RATE:
      CONNECT4_METRICS_FROM:
      CONNECT4_NAMES:
      CONNECT4_PAIRING_RATE:
      CONNECT4_POLL_S:
      CONNECT4_PUBLIC_URL:
      CONNECT4_PUSH_ORIGINS:
      CONNECT4_REDIRECT_FROM:
      CONNECT4_REPORT_RATE:
      CONNECT4_REQUEST_RATE:
      CONNECT4_RETURN_S:
      CONNECT4_ROOM_RATE:
      CONNECT4_SOCKETS_PER_ADDRESS:
      CONNECT4_SOCKETS_PER_SEAT:
      CONNECT4_STALL_TIMEOUT_S:
      CONNECT4_STORAGE_RATE:
      CONNECT4_SYNC:
      CONNECT4_TLS_CERT:
      CONNECT4_TLS_KEY:
      CONNECT4_TRUSTED_PROXY:
      CONNECT4_WALKOUT_RATE:
      CONNECT4_WORK_RATE:
      CONNECT4_WRONG_CODE_RATE:
    ulimits:
      nofile: 200000
    restart: unless-stopped

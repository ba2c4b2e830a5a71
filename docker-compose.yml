# One server on port 8080, with its games in a volume. For several nodes: deploy/cluster.yml.
services:
  connect4:
    build:
      context: .
      dockerfile: deploy/Dockerfile
    ports:
      - "8080:8080"
    environment:
      # A container cannot know the address that other machines use. Set this for invite links.
      CONNECT4_PUBLIC_URL: ${CONNECT4_PUBLIC_URL:-}
    volumes:
      - games:/data
    ulimits:
      nofile: 200000
    restart: unless-stopped

  # An opponent in the lobby, so that a new server is not empty: docker compose --profile bot up
  bot:
    profiles: [bot]
    build:
      context: .
      dockerfile: deploy/Dockerfile
      target: bots
    command: [play, --stay, --level, medium, --url, "ws://connect4:8080/ws"]
    environment:
      # Set this to a secret of 22 to 128 characters to keep the bot one player across restarts.
      CONNECT4_BOT_KEY: ${CONNECT4_BOT_KEY:-}
    depends_on: [connect4]
    restart: unless-stopped

volumes:
  games:

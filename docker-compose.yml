# One server on port 8080, with its games in a volume. For several nodes: deploy/cluster.yml.
# Any CONNECT4_ setting can be given in the shell or in .env. A container cannot know the address
# that other machines use, so set CONNECT4_PUBLIC_URL for invite links.
services:
  connect4:
    extends:
      file: deploy/server.yml
      service: server
    ports:
      - "8080:8080"
    volumes:
      - games:/data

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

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

volumes:
  games:

# Caddy on port 8080, in front of two nodes on one PostgreSQL:
#   POSTGRES_PASSWORD=... docker compose -f deploy/cluster.yml up
# With a domain name in CONNECT4_SITE, it serves HTTPS on port 443 instead.
name: connect4-cluster

x-node: &node
  extends:
    file: server.yml
    service: server
  environment:
    CONNECT4_STORE: ${CONNECT4_STORE:-postgres://connect4@postgres/connect4}
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    CONNECT4_TRUSTED_PROXY: 172.28.4.2,${CONNECT4_TRUSTED_PROXY:-}
    CONNECT4_LOG_FORMAT: ${CONNECT4_LOG_FORMAT:-json}
  depends_on:
    postgres:
      condition: service_healthy

services:
  node1: *node
  node2: *node

  caddy:
    image: caddy:2-alpine
    ports:
      - "8080:8080"
      - "80:80"
      - "443:443"
      - "443:443/udp"
    environment:
      CONNECT4_SITE: ${CONNECT4_SITE:-:8080}
      CONNECT4_NODES: node1:8080 node2:8080
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      # Its certificates, of which only a few are issued each week.
      - certificates:/data
    networks:
      default:
        ipv4_address: 172.28.4.2
    depends_on:
      node1:
        condition: service_healthy
      node2:
        condition: service_healthy
    healthcheck:
      # Its admin port, which is the same whatever the site.
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]
      interval: 5s
    ulimits:
      nofile: 200000
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: connect4
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while the image sets a new database up.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, connect4]
      interval: 2s
      retries: 30
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        # Caddy's fixed address lies outside the range that the others draw from.
        - subnet: 172.28.4.0/24
          ip_range: 172.28.4.128/25

volumes:
  certificates:
  database:

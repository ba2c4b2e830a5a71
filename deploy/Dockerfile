FROM rust:1-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package connect4-server

FROM build AS build-bots
RUN cargo build --release --locked --package connect4-bots

# Only with `--target bots`. The server's image must stay the last stage, which is the default.
FROM debian:bookworm-slim AS bots
COPY --from=build-bots /source/target/release/connect4-bots /usr/local/bin/
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
USER 10004
ENTRYPOINT ["connect4-bots"]

FROM debian:bookworm-slim
COPY --from=build /source/target/release/connect4 /usr/local/bin/
COPY deploy/connect4-health /usr/local/bin/
# For push services, and for sslmode=verify-full.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
RUN useradd --uid 10004 connect4 && install -d -o connect4 /data
USER 10004
ENV CONNECT4_STORE=/data/connect4.db
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=3s --start-period=10s CMD ["connect4-health"]
ENTRYPOINT ["connect4"]

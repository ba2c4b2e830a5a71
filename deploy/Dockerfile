FROM rust:1-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package connect4-server

FROM debian:bookworm-slim
COPY --from=build /source/target/release/connect4 /usr/local/bin/
# For sslmode=verify-full.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
RUN useradd --uid 10004 connect4 && install -d -o connect4 /data
USER 10004
ENV CONNECT4_STORE=/data/connect4.db
EXPOSE 8080
# The image has no curl, and bash can open a socket.
HEALTHCHECK --interval=5s --timeout=3s --start-period=10s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q '^HTTP.* 200' <&3"]
ENTRYPOINT ["connect4"]

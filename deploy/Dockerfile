# The images hold one static program each, and no shell. To use an unpacked release in place of
# a build from source, give its folder: --build-context release=FOLDER
FROM rust:1-slim-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends git python3-venv
WORKDIR /source
COPY . .
RUN deploy/release.py "linux-$(uname -m)" --into /dist \
    && mkdir /release && tar -xf /dist/*.tar.gz --strip-components 1 -C /release

FROM scratch AS release
COPY --from=build /release /

FROM scratch AS certificates
COPY --from=alpine:3 /etc/ssl/certs/ca-certificates.crt /

# Only a copy can give a folder its owner, when there is no program to run.
FROM scratch AS empty
WORKDIR /empty

FROM scratch AS base
COPY --from=certificates /ca-certificates.crt /etc/ssl/certs/
COPY --from=release /LICENSE /THIRD-PARTY.txt /THIRD-PARTY-RUST.html /usr/share/doc/connect4/
COPY --from=empty --chown=10004:10004 /empty /tmp
ENV PATH=/usr/local/bin
USER 10004:10004

# Only with `--target bots`. The server's image must stay the last stage, which is the default.
FROM base AS bots
COPY --from=release /connect4-bots /usr/local/bin/
ENTRYPOINT ["connect4-bots"]

FROM base
COPY --from=release /connect4 /usr/local/bin/
COPY --from=empty --chown=10004:10004 /empty /data
COPY --from=empty --chown=10004:10004 /empty /backups
ENV CONNECT4_STORE=/data/connect4.db
EXPOSE 80 443 8080
HEALTHCHECK --interval=5s --timeout=3s --start-period=10s CMD ["connect4", "health", "--flags-of", "1"]
ENTRYPOINT ["connect4"]

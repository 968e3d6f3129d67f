# From the top of the repository: docker build -f docker/Dockerfile -t camrig .
# docs/installing.md has the rest.

# Debian 12, or an image made from it.
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src

# The tools come first, so that an edit to the source does not fetch them again.
COPY dev ./
COPY .ci .ci
COPY client_examples/web/package.json client_examples/web/package-lock.json \
     client_examples/web/.npmrc client_examples/web/
# Both are optional: an npm mirror, and the authorities that it or a proxy is certified by.
ARG NPM_CONFIG_REGISTRY
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export NODE_EXTRA_CA_CERTS=/run/secrets/ca; fi \
    && ./dev deb-tools

COPY . .
ARG CAMRIG_JOBS
RUN ./dev deb

FROM ${BASE}
RUN --mount=type=bind,from=build,source=/src/build/deb,target=/deb \
    apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
        /deb/camrig_*.deb ca-certificates \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 camrig \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /var/lib/camrig \
        --shell /usr/sbin/nologin camrig \
    && install -d -o 10001 -g 10001 /var/lib/camrig

ARG VERSION
ARG REVISION
LABEL org.opencontainers.image.title="camrig" \
      org.opencontainers.image.description="A camera crew as a network service" \
      org.opencontainers.image.version="${VERSION}" \
      org.opencontainers.image.revision="${REVISION}"

# Numbers, so that Kubernetes can tell that this is not root.
USER 10001:10001
WORKDIR /var/lib/camrig
VOLUME /var/lib/camrig
ENV CAMRIG_HOST=0.0.0.0
EXPOSE 7760/tcp 7760/udp
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s CMD ["camrig", "health"]
ENTRYPOINT ["camrig"]
CMD ["serve"]

# An origin that plays the demo, NATS, and two relays. See docs/deployment.md.
#
#   docker compose -f docker/compose.yaml up
#
# The viewer is then at http://127.0.0.1:7761/ and :7762 on the relays, and :7760 on the origin.
name: camrig

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

# Anyone may watch. Feeders and operators need a token, from docker/.env, which Git ignores.
x-access: &access
  CAMRIG_ANONYMOUS: spectator
  CAMRIG_TOKEN_LIST: ${CAMRIG_TOKEN_LIST:-}
  CAMRIG_ALLOW_HOST: ${CAMRIG_ALLOW_HOST:-}

x-camrig: &camrig
  <<: *confined
  image: camrig
  pull_policy: never
  networks: [default, bus]
  healthcheck:
    test: [CMD, camrig, health, --ready]
    interval: 5s
    timeout: 3s
    start_period: 30s

x-relay: &relay
  <<: *camrig
  command: [relay]
  environment:
    <<: *access
    CAMRIG_NATS: nats://nats:4222
  mem_limit: 1g
  # Only for its image: the parts may start in any order.
  depends_on: [origin]

services:
  origin:
    <<: *camrig
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # For a match of your own: [serve, /usr/share/camrig/scenes/public.toml, --resume].
    command: [demo]
    environment:
      <<: *access
      CAMRIG_PUBLISH: nats://nats:4222
      CAMRIG_RECORD: /var/lib/camrig
      CAMRIG_MAX_DISK: 2GB
    volumes: ["logs:/var/lib/camrig"]
    mem_limit: 2g
    ports:
      - ${BIND:-127.0.0.1}:7760:7760/tcp
      - ${BIND:-127.0.0.1}:7760:7760/udp

  # Whoever reaches NATS can watch with no token, and forge frames. So it has no published port.
  nats:
    <<: *confined
    image: nats:2.11-alpine
    command: [--port, "4222", --http_port, "8222"]
    user: "10001:10001"
    networks: [bus]
    mem_limit: 512m
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s
      timeout: 3s

  # Each has a port of its own, since a client's datagrams must reach the relay of its connection.
  relay-1:
    <<: *relay
    ports:
      - ${BIND:-127.0.0.1}:7761:7760/tcp
      - ${BIND:-127.0.0.1}:7761:7760/udp

  relay-2:
    <<: *relay
    ports:
      - ${BIND:-127.0.0.1}:7762:7760/tcp
      - ${BIND:-127.0.0.1}:7762:7760/udp

networks:
  bus:
    internal: true

volumes:
  logs:

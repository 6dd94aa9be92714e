# Warren with three brokers and two of every service. See docs/cluster.md, and .env.example for what you can set.
#
#   docker compose -f docker-compose.cluster.yml up

name: warren-cluster

x-build: &build
  context: .
  args:
    BUILD_IMAGE: ${WARREN_BUILD_IMAGE:-docker.io/library/rust:1.95-slim-bookworm}
    RUNTIME_IMAGE: ${WARREN_RUNTIME_IMAGE:-docker.io/library/debian:bookworm-slim}

x-broker-settings: &broker-settings
  RABBITMQ_ERLANG_COOKIE: ${WARREN_RABBITMQ_COOKIE:-warren}
  CLUSTER_SETTINGS: |
    cluster_formation.peer_discovery_backend = classic_config
    cluster_formation.classic_config.nodes.1 = rabbit@node1
    cluster_formation.classic_config.nodes.2 = rabbit@node2
    cluster_formation.classic_config.nodes.3 = rabbit@node3

    # Until a silent node is given up, what its clients held stays with them. The default is a minute.
    net_ticktime = 10

    # A queue that was made while a node was away gets its third member later.
    quorum_queue.continuous_membership_reconciliation.enabled = true
    quorum_queue.continuous_membership_reconciliation.target_group_size = 3

# A service tries its addresses in order. Three orders spread the services over the nodes.
x-from-1: &from-1
  WARREN_QUEUE_TYPE: quorum
  WARREN_AMQP_URL: amqp://warren:warren@rabbitmq1,amqp://warren:warren@rabbitmq2,amqp://warren:warren@rabbitmq3
x-from-2: &from-2
  WARREN_QUEUE_TYPE: quorum
  WARREN_AMQP_URL: amqp://warren:warren@rabbitmq2,amqp://warren:warren@rabbitmq3,amqp://warren:warren@rabbitmq1
x-from-3: &from-3
  WARREN_QUEUE_TYPE: quorum
  WARREN_AMQP_URL: amqp://warren:warren@rabbitmq3,amqp://warren:warren@rabbitmq1,amqp://warren:warren@rabbitmq2

x-player: &player
  extends: { file: docker/common.yml, service: player }
  depends_on: [ledger]
  deploy: { replicas: 2 }

x-worker: &worker
  extends: { file: docker/common.yml, service: worker }
  depends_on: [ledger]
  deploy: { replicas: 2 }

x-gateway: &gateway
  extends: { file: docker/common.yml, service: gateway }
  # The command line and Prometheus know both gateways by one name.
  networks: { default: { aliases: [gateway] } }
  # They start last, so that games can be played as soon as they answer.
  depends_on:
    ledger: { condition: service_healthy }
    player1: { condition: service_healthy }
    player2: { condition: service_healthy }
    life-worker: { condition: service_healthy }
    alien-sim: { condition: service_healthy }

x-gateway-settings: &gateway-settings
  WARREN_WELCOME: >-
    Warren is ready at http://${WARREN_BIND_ADDRESS:-localhost}:${WARREN_PORT:-8080}
    and http://${WARREN_BIND_ADDRESS:-localhost}:${WARREN_SECOND_PORT:-8081}
    ${WARREN_BIND_ADDRESS:+(unless WARREN_TOKEN is set, anyone who can reach it can play, read and delete games)}

services:
  # The gateways and Prometheus know all three nodes by the name `rabbitmq`.
  rabbitmq1:
    extends: { file: docker/common.yml, service: rabbitmq }
    environment: { <<: *broker-settings, RABBITMQ_NODENAME: rabbit@node1 }
    networks: { default: { aliases: [rabbitmq] }, nodes: { aliases: [node1] } }
    volumes: ["rabbitmq1:/var/lib/rabbitmq"]
    ports:
      - ${WARREN_RABBITMQ_BIND_ADDRESS:-127.0.0.1}:${WARREN_AMQP_PORT:-5672}:5672
      - ${WARREN_RABBITMQ_BIND_ADDRESS:-127.0.0.1}:${WARREN_UI_PORT:-15672}:15672

  rabbitmq2:
    extends: { file: docker/common.yml, service: rabbitmq }
    environment: { <<: *broker-settings, RABBITMQ_NODENAME: rabbit@node2 }
    networks: { default: { aliases: [rabbitmq] }, nodes: { aliases: [node2] } }
    volumes: ["rabbitmq2:/var/lib/rabbitmq"]

  rabbitmq3:
    extends: { file: docker/common.yml, service: rabbitmq }
    environment: { <<: *broker-settings, RABBITMQ_NODENAME: rabbit@node3 }
    networks: { default: { aliases: [rabbitmq] }, nodes: { aliases: [node3] } }
    volumes: ["rabbitmq3:/var/lib/rabbitmq"]

  # One server. docs/cluster.md says what it takes to make it highly available too.
  postgres:
    extends: { file: docker/common.yml, service: confined }
    image: ${WARREN_POSTGRES_IMAGE:-docker.io/library/postgres:17-bookworm}
    user: postgres
    mem_limit: ${WARREN_POSTGRES_LIMIT_MB:-2048}m
    environment:
      POSTGRES_USER: warren
      POSTGRES_PASSWORD: ${WARREN_POSTGRES_PASSWORD:-warren}
    # The image sets the password only on an empty volume. This sets it at every later start, so that it can change.
    command:
      - bash
      - -ec
      - |
        if [ -s "$$PGDATA/PG_VERSION" ]; then
          quoted=$$(printf %s "$$POSTGRES_PASSWORD" | sed "s/'/''/g")
          printf "ALTER ROLE warren PASSWORD '%s'\n" "$$quoted" | postgres --single warren >/dev/null
        fi
        exec docker-entrypoint.sh postgres
    volumes: ["postgres:/var/lib/postgresql/data"]
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, warren]
      interval: 3s
      start_period: 120s

  ledger:
    extends: { file: docker/common.yml, service: ledger }
    build: *build
    deploy: { replicas: 2 }
    environment:
      <<: *from-1
      WARREN_DATABASE_URL: postgres://warren:warren@postgres/warren
      WARREN_DATABASE_PASSWORD: ${WARREN_POSTGRES_PASSWORD:-}
    depends_on:
      postgres: { condition: service_healthy }
      rabbitmq1: { condition: service_healthy }
      rabbitmq2: { condition: service_healthy }
      rabbitmq3: { condition: service_healthy }

  player1: { <<: *player, command: [player1], environment: *from-2 }
  player2: { <<: *player, command: [player2], environment: *from-3 }
  life-worker: { <<: *worker, command: [life-worker], environment: *from-2 }
  alien-sim: { <<: *worker, command: [alien-sim], environment: *from-3 }

  gateway1:
    <<: *gateway
    environment: { <<: [*from-2, *gateway-settings] }
    ports: ["${WARREN_BIND_ADDRESS:-127.0.0.1}:${WARREN_PORT:-8080}:8080"]

  gateway2:
    <<: *gateway
    environment: { <<: [*from-3, *gateway-settings] }
    ports: ["${WARREN_BIND_ADDRESS:-127.0.0.1}:${WARREN_SECOND_PORT:-8081}:8080"]

  cli:
    extends: { file: docker/common.yml, service: cli }
    build: *build
    volumes: [".:/work"]

  jaeger:
    extends: { file: docker/observability.yml, service: jaeger }

  prometheus:
    extends: { file: docker/observability.yml, service: prometheus }
    volumes: ["prometheus:/prometheus"]

networks:
  # The brokers reach each other here, and their clients on the default network, so that either can be cut alone.
  nodes: { internal: true }

volumes:
  postgres:
  prometheus:
  rabbitmq1:
  rabbitmq2:
  rabbitmq3:

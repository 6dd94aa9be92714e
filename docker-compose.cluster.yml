# Warren with three brokers and two of every service. See docs/cluster.md. Every port is published on loopback only.
#
#   docker compose -f docker-compose.cluster.yml up

name: warren-cluster

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-broker: &broker
  <<: *confined
  image: ${WARREN_RABBITMQ_IMAGE:-rabbitmq:4.2-management}
  user: rabbitmq
  tmpfs: [/tmp, "/var/log/rabbitmq:mode=1777"]
  healthcheck:
    test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/5672"]
    interval: 2s
    start_period: 180s

x-broker-settings: &broker-settings
  RABBITMQ_DEFAULT_USER: warren
  RABBITMQ_DEFAULT_PASS: ${WARREN_RABBITMQ_PASSWORD:-warren}
  RABBITMQ_ERLANG_COOKIE: ${WARREN_RABBITMQ_COOKIE:-warren}

x-broker-files:
  - &logging ./docker/rabbitmq.conf:/etc/rabbitmq/conf.d/20-warren.conf:ro
  - &clustering ./docker/rabbitmq-cluster.conf:/etc/rabbitmq/conf.d/30-cluster.conf:ro

x-settings: &settings
  WARREN_QUEUE_TYPE: quorum
  WARREN_ADMIN_LISTEN: 0.0.0.0:9090
  WARREN_PROFILE: ${WARREN_PROFILE:-lazy}
  WARREN_LOG: ${WARREN_LOG:-info}

# A service tries its addresses in order. Three orders spread the services over the nodes.
x-from-1: &from-1
  <<: *settings
  WARREN_AMQP_URL: >-
    amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq1,
    amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq2,
    amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq3
x-from-2: &from-2
  <<: *settings
  WARREN_AMQP_URL: >-
    amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq2,
    amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq3,
    amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq1
x-from-3: &from-3
  <<: *settings
  WARREN_AMQP_URL: >-
    amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq3,
    amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq1,
    amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq2

x-service: &service
  <<: *confined
  # Built once, as part of the ledger.
  image: ${WARREN_IMAGE:-warren:local}
  pull_policy: never
  depends_on: [ledger]
  deploy: { replicas: 2 }
  healthcheck:
    test: [CMD, is-ready, "9090"]
    interval: 3s
    start_period: 120s

x-gateway: &gateway
  <<: *service
  command: [gateway]
  deploy: { replicas: 1 }
  healthcheck:
    test: [CMD, is-ready, "8080"]
    interval: 3s
    start_period: 120s

x-gateway-settings: &gateway-settings
  WARREN_TOKEN: ${WARREN_TOKEN:-}
  WARREN_PRIVATE_NETWORK: "true"
  WARREN_BROKER_UI: http://localhost:${WARREN_UI_PORT:-15672}
  WARREN_WELCOME: Warren is ready at http://localhost:${WARREN_PORT:-8080} and http://localhost:${WARREN_SECOND_PORT:-8081}

services:
  rabbitmq1:
    <<: *broker
    environment: { <<: *broker-settings, RABBITMQ_NODENAME: rabbit@node1 }
    networks: { default: {}, nodes: { aliases: [node1] } }
    volumes: ["rabbitmq1:/var/lib/rabbitmq", *logging, *clustering]
    ports: ["127.0.0.1:${WARREN_UI_PORT:-15672}:15672"]

  rabbitmq2:
    <<: *broker
    environment: { <<: *broker-settings, RABBITMQ_NODENAME: rabbit@node2 }
    networks: { default: {}, nodes: { aliases: [node2] } }
    volumes: ["rabbitmq2:/var/lib/rabbitmq", *logging, *clustering]

  rabbitmq3:
    <<: *broker
    environment: { <<: *broker-settings, RABBITMQ_NODENAME: rabbit@node3 }
    networks: { default: {}, nodes: { aliases: [node3] } }
    volumes: ["rabbitmq3:/var/lib/rabbitmq", *logging, *clustering]

  # One server. docs/cluster.md says what it takes to make it highly available too.
  postgres:
    <<: *confined
    image: ${WARREN_POSTGRES_IMAGE:-postgres:17-bookworm}
    user: postgres
    environment:
      POSTGRES_USER: warren
      POSTGRES_PASSWORD: ${WARREN_POSTGRES_PASSWORD:-warren}
    volumes: ["postgres:/var/lib/postgresql/data"]
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, warren]
      interval: 3s
      start_period: 120s

  ledger:
    <<: *service
    build:
      context: .
      args:
        BUILD_IMAGE: ${WARREN_BUILD_IMAGE:-rust:1.95-slim-bookworm}
        RUNTIME_IMAGE: ${WARREN_RUNTIME_IMAGE:-debian:bookworm-slim}
    command: [ledger]
    environment:
      <<: *from-1
      WARREN_DATABASE_URL: postgres://warren:${WARREN_POSTGRES_PASSWORD:-warren}@postgres/warren
    depends_on:
      postgres: { condition: service_healthy }
      rabbitmq1: { condition: service_healthy }
      rabbitmq2: { condition: service_healthy }
      rabbitmq3: { condition: service_healthy }

  player1: { <<: *service, command: [player1], environment: *from-2 }
  player2: { <<: *service, command: [player2], environment: *from-3 }
  life-worker: { <<: *service, command: [life-worker], environment: *from-2 }
  alien-sim: { <<: *service, command: [alien-sim], environment: *from-3 }

  gateway1:
    <<: *gateway
    environment: { <<: [*from-2, *gateway-settings] }
    ports: ["127.0.0.1:${WARREN_PORT:-8080}:8080"]

  gateway2:
    <<: *gateway
    environment: { <<: [*from-3, *gateway-settings] }
    ports: ["127.0.0.1:${WARREN_SECOND_PORT:-8081}:8080"]

networks:
  # The brokers reach each other here, and their clients on the default network, so that either can be cut alone.
  nodes: { internal: true }

volumes:
  postgres:
  rabbitmq1:
  rabbitmq2:
  rabbitmq3:

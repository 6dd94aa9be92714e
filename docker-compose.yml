# Warren with one container for each service. Every port is published on loopback only.

x-build: &build
  context: .
  args:
    BUILD_IMAGE: ${WARREN_BUILD_IMAGE:-rust:1.95-slim-bookworm}
    RUNTIME_IMAGE: ${WARREN_RUNTIME_IMAGE:-debian:bookworm-slim}

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  WARREN_AMQP_URL: amqp://warren:${WARREN_RABBITMQ_PASSWORD:-warren}@rabbitmq:5672
  WARREN_ADMIN_LISTEN: 0.0.0.0:9090
  WARREN_PROFILE: ${WARREN_PROFILE:-lazy}
  WARREN_RECENT_QUEUES: ${WARREN_RECENT_QUEUES:-true}
  WARREN_LOG: ${WARREN_LOG:-info}
  # For each container. Passed on only if it is set.
  WARREN_MEMORY_MB:

x-service: &service
  <<: *confined
  # Built once, as part of the ledger.
  image: ${WARREN_IMAGE:-warren:local}
  pull_policy: never
  restart: unless-stopped
  environment: *settings
  depends_on: [ledger]
  healthcheck:
    test: [CMD, is-ready, "9090"]
    interval: 3s
    start_period: 60s

services:
  rabbitmq:
    <<: *confined
    image: ${WARREN_RABBITMQ_IMAGE:-rabbitmq:4.2-management}
    # RabbitMQ names its data folder after the host, so a recreated container would otherwise start empty.
    hostname: rabbitmq
    user: rabbitmq
    restart: unless-stopped
    environment:
      RABBITMQ_DEFAULT_USER: warren
      RABBITMQ_DEFAULT_PASS: ${WARREN_RABBITMQ_PASSWORD:-warren}
    ports: ["127.0.0.1:${WARREN_UI_PORT:-15672}:15672"]
    volumes:
      - rabbitmq:/var/lib/rabbitmq
      - ./docker/rabbitmq.conf:/etc/rabbitmq/conf.d/20-warren.conf:ro
    tmpfs: [/tmp, "/var/log/rabbitmq:mode=1777"]
    healthcheck:
      # rabbitmq-diagnostics would cost two seconds of processor time for each check.
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/5672"]
      interval: 2s
      start_period: 120s

  ledger:
    <<: *service
    build: *build
    command: [ledger]
    depends_on:
      rabbitmq: { condition: service_healthy }
    volumes: ["ledger:/data"]
    tmpfs: [/tmp]

  player1:
    <<: *service
    command: [player1]

  player2:
    <<: *service
    command: [player2]

  life-worker:
    <<: *service
    command: [life-worker]

  alien-sim:
    <<: *service
    command: [alien-sim]

  gateway:
    <<: *service
    command: [gateway]
    ports:
      - 127.0.0.1:${WARREN_PORT:-8080}:8080
      - 127.0.0.1:${WARREN_PLAYER1_PORT:-10001}:8080
      - 127.0.0.1:${WARREN_PLAYER2_PORT:-10002}:8080
    environment:
      <<: *settings
      WARREN_TOKEN: ${WARREN_TOKEN:-}
      WARREN_PRIVATE_NETWORK: "true"
      WARREN_ALLOW_HOSTS: gateway
      WARREN_BROKER_UI: http://localhost:${WARREN_UI_PORT:-15672}
      WARREN_WELCOME: |
        Warren is ready.
          Web page      http://localhost:${WARREN_PORT:-8080}
          API docs      http://localhost:${WARREN_PORT:-8080}/docs
          A first game  curl localhost:${WARREN_PLAYER1_PORT:-10001}/player1/play/56
          RabbitMQ UI   http://localhost:${WARREN_UI_PORT:-15672}  (warren / warren, unless you set WARREN_RABBITMQ_PASSWORD)
    healthcheck:
      test: [CMD, is-ready, "8080"]
      interval: 3s
      start_period: 60s

  # The command line, with this folder to read from: docker compose run --rm cli --help
  cli:
    <<: *confined
    profiles: [cli]
    build: *build
    init: true
    entrypoint: [warren]
    working_dir: /work
    volumes: [".:/work:ro"]
    environment:
      WARREN_TOKEN: ${WARREN_TOKEN:-}
    healthcheck:
      disable: true

volumes:
  ledger:
  rabbitmq:

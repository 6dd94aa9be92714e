# Warren with one container for each service. .env.example lists what you can set, and docker/common.yml has what the
# containers share: images, limits, health checks and RabbitMQ's settings.

x-build: &build
  context: .
  args:
    BUILD_IMAGE: ${WARREN_BUILD_IMAGE:-docker.io/library/rust:1.95-slim-bookworm}
    RUNTIME_IMAGE: ${WARREN_RUNTIME_IMAGE:-docker.io/library/debian:bookworm-slim}

x-settings: &settings
  WARREN_AMQP_URL: amqp://warren:warren@rabbitmq:5672
  WARREN_RECENT_QUEUES: ${WARREN_RECENT_QUEUES:-true}

services:
  rabbitmq:
    extends: { file: docker/common.yml, service: rabbitmq }
    # RabbitMQ names its data folder after the host, so a recreated container would otherwise start empty.
    hostname: rabbitmq
    ports:
      - ${WARREN_RABBITMQ_BIND_ADDRESS:-127.0.0.1}:${WARREN_AMQP_PORT:-5672}:5672
      - ${WARREN_RABBITMQ_BIND_ADDRESS:-127.0.0.1}:${WARREN_UI_PORT:-15672}:15672
    volumes: ["rabbitmq:/var/lib/rabbitmq"]

  ledger:
    extends: { file: docker/common.yml, service: ledger }
    build: *build
    environment: *settings
    depends_on:
      rabbitmq: { condition: service_healthy }
    volumes: ["ledger:/data"]
    tmpfs: [/tmp]

  player1:
    extends: { file: docker/common.yml, service: player }
    command: [player1]
    environment: *settings
    depends_on: [ledger]

  player2:
    extends: { file: docker/common.yml, service: player }
    command: [player2]
    environment: *settings
    depends_on: [ledger]

  life-worker:
    extends: { file: docker/common.yml, service: worker }
    command: [life-worker]
    environment: *settings
    depends_on: [ledger]

  alien-sim:
    extends: { file: docker/common.yml, service: worker }
    command: [alien-sim]
    environment: *settings
    depends_on: [ledger]

  gateway:
    extends: { file: docker/common.yml, service: gateway }
    # It starts last, so that games can be played as soon as it answers.
    depends_on:
      ledger: { condition: service_healthy }
      player1: { condition: service_healthy }
      player2: { condition: service_healthy }
      life-worker: { condition: service_healthy }
      alien-sim: { condition: service_healthy }
    ports:
      - ${WARREN_BIND_ADDRESS:-127.0.0.1}:${WARREN_PORT:-8080}:8080
      - ${WARREN_BIND_ADDRESS:-127.0.0.1}:${WARREN_PLAYER1_PORT:-10001}:8080
      - ${WARREN_BIND_ADDRESS:-127.0.0.1}:${WARREN_PLAYER2_PORT:-10002}:8080
    environment:
      <<: *settings
      # With a token, the curl asks the container for it, so that it is not printed and need not be in your shell.
      WARREN_WELCOME: |
        Warren is ready.${WARREN_BIND_ADDRESS:+ Unless WARREN_TOKEN is set, anyone who can reach it can play, read and delete games.}
          Web page      http://${WARREN_BIND_ADDRESS:-localhost}:${WARREN_PORT:-8080}
          API docs      http://${WARREN_BIND_ADDRESS:-localhost}:${WARREN_PORT:-8080}/docs
          A first game  curl ${WARREN_TOKEN:+--oauth2-bearer "$$(docker compose exec -T gateway printenv WARREN_TOKEN)" }${WARREN_BIND_ADDRESS:-localhost}:${WARREN_PLAYER1_PORT:-10001}/player1/play/56
          RabbitMQ UI   http://${WARREN_RABBITMQ_BIND_ADDRESS:-localhost}:${WARREN_UI_PORT:-15672}  (warren / warren, unless you set WARREN_RABBITMQ_PASSWORD)
          AMQP          amqp://warren@${WARREN_RABBITMQ_BIND_ADDRESS:-localhost}:${WARREN_AMQP_PORT:-5672}

  # The command line, which reads and writes in this folder: docker compose run --rm cli --help
  cli:
    extends: { file: docker/common.yml, service: cli }
    build: *build
    volumes: [".:/work"]

  # COMPOSE_PROFILES=observability docker compose up
  jaeger:
    extends: { file: docker/observability.yml, service: jaeger }

  prometheus:
    extends: { file: docker/observability.yml, service: prometheus }
    volumes: ["prometheus:/prometheus"]

volumes:
  ledger:
  prometheus:
  rabbitmq:

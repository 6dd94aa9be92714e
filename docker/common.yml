# What docker-compose.yml and docker-compose.cluster.yml share. They extend these services.
#
# No settings are mounted from the clone, since a mount keeps the clone's file modes and SELinux labels. They travel in
# variables, and the container writes them to /tmp as it starts. `$$` is a `$` that Compose leaves for the container.

services:
  confined:
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    logging:
      driver: json-file
      options: { max-size: "${WARREN_LOG_FILE_MB:-10}m", max-file: "3" }

  rabbitmq:
    extends: confined
    image: ${WARREN_RABBITMQ_IMAGE:-docker.io/library/rabbitmq:4.2-management}
    user: rabbitmq
    mem_limit: ${WARREN_RABBITMQ_LIMIT_MB:-2048}m
    tmpfs: [/tmp, "/var/log/rabbitmq:mode=1777"]
    environment:
      RABBITMQ_CONFIG_FILE: /tmp/rabbitmq.conf
      PASSWORD: ${WARREN_RABBITMQ_PASSWORD:-warren}
      SETTINGS: |
        # RabbitMQ logs every connection, and warns of harmless things on every first start. Its alarms show in its UI.
        log.console.level = error
        log.file = false

        # It does not see its container's limit by itself.
        total_memory_available_override_value = ${WARREN_RABBITMQ_LIMIT_MB:-2048}MiB

        # A default user is made only on an empty volume. These are read at every start, so the password can change.
        definitions.import_backend = local_filesystem
        definitions.local.path = /tmp/definitions.json

        # Depths and rates every second instead of every five. Each policy is an age and a step, in seconds. All three
        # kinds need the short step, or rates jump between zero and five times their value.
        collect_statistics_interval = 1000
        management.sample_retention_policies.global.65 = 1
        management.sample_retention_policies.global.605 = 5
        management.sample_retention_policies.global.3660 = 60
        management.sample_retention_policies.global.86400 = 1800
        management.sample_retention_policies.basic.65 = 1
        management.sample_retention_policies.basic.605 = 5
        management.sample_retention_policies.basic.3600 = 60
        management.sample_retention_policies.detailed.65 = 1
        management.sample_retention_policies.detailed.605 = 5
    command:
      - bash
      - -ec
      - |
        printf '%s\n' "$$SETTINGS" "$$CLUSTER_SETTINGS" >/tmp/rabbitmq.conf
        # An override may mount more settings, or set the password, as the image's own manual says.
        if [ -f /etc/rabbitmq/rabbitmq.conf ]; then cat /etc/rabbitmq/rabbitmq.conf >>/tmp/rabbitmq.conf; fi
        password=$${RABBITMQ_DEFAULT_PASS:-$$PASSWORD}
        # The password goes in as RabbitMQ stores it, so it needs no quoting: a salt, then SHA-256 of salt and password.
        salt=$$(head -c 3 /dev/urandom | base64)
        escaped_digest=$$(printf %s "$$salt$$password" | sha256sum | cut -c 1-64 | sed 's/../\\x&/g')
        hash=$$(printf %s%b "$$salt" "$$escaped_digest" | base64)
        if [ $${#hash} != 48 ]; then echo 'This image lacks the tools to hash the password' >&2; exit 1; fi
        cat >/tmp/definitions.json <<JSON
        {
          "vhosts": [{"name": "/"}],
          "users": [{"name": "warren", "tags": ["administrator"],
                     "password_hash": "$$hash", "hashing_algorithm": "rabbit_password_hashing_sha256"}],
          "permissions": [{"user": "warren", "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}]
        }
        JSON
        exec rabbitmq-server
    healthcheck:
      # rabbitmq-diagnostics would cost two seconds of processor time for each check.
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/5672"]
      interval: 2s
      start_period: 180s

  # Any of Warren's six. It has no `hostname`, so each replica's is its container's id, which names it in RabbitMQ.
  service:
    extends: confined
    # Built once, as part of the ledger.
    image: ${WARREN_IMAGE:-warren:local}
    pull_policy: never
    # A variable with no value is passed on only if you have set it.
    environment:
      # If this is empty, the password in WARREN_AMQP_URL counts, which an override may have changed.
      WARREN_AMQP_PASSWORD: ${WARREN_RABBITMQ_PASSWORD:-}
      WARREN_ADMIN_LISTEN: 0.0.0.0:9090
      WARREN_PROFILE: ${WARREN_PROFILE:-lazy}
      WARREN_LOG: ${WARREN_LOG:-info}
      WARREN_LOG_FORMAT:
      WARREN_DEFAULT_BOARD:
      WARREN_DEFAULT_INTERVAL_MS:
      WARREN_DEFAULT_RULE:
      WARREN_DEFAULT_SEED:
      WARREN_LIFE_MEMORY_MB:
      WARREN_LONG_TURNS:
      WARREN_MAX_ALIENS:
      WARREN_MAX_BODY_MB:
      WARREN_MAX_CITIES:
      WARREN_MAX_CONNECTIONS:
      WARREN_MAX_IMPORT_MB:
      WARREN_MAX_JOB_SECONDS:
      WARREN_MAX_PATTERN_MB:
      WARREN_MAX_RUNNING_GAMES:
      WARREN_MAX_VIEWERS:
      WARREN_MEMORY_MB:
      WARREN_REQUEST_SECONDS:
      WARREN_RETENTION_DAYS:
      WARREN_SIMD:
      WARREN_THREADS:
      WARREN_UNWATCHED_SECONDS:
      # COMPOSE_PROFILES=observability starts Jaeger, and so also sends the spans there.
      OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT-${COMPOSE_PROFILES:+http://jaeger:4318}}
      OTEL_EXPORTER_OTLP_HEADERS:
      OTEL_EXPORTER_OTLP_TIMEOUT:
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:
      OTEL_EXPORTER_OTLP_TRACES_HEADERS:
      OTEL_RESOURCE_ATTRIBUTES:
      OTEL_SDK_DISABLED:
      OTEL_TRACES_EXPORTER:
      OTEL_TRACES_SAMPLER:
      OTEL_TRACES_SAMPLER_ARG:
    healthcheck:
      # The service's own readiness. On a gateway, port 8080 would tell of all the others too.
      test: [CMD, is-ready, "9090"]
      interval: 3s
      start_period: 120s

  ledger:
    extends: service
    command: [ledger]
    mem_limit: ${WARREN_LEDGER_LIMIT_MB:-2048}m

  player:
    extends: service
    mem_limit: ${WARREN_PLAYER_LIMIT_MB:-512}m

  worker:
    extends: service
    mem_limit: ${WARREN_WORKER_LIMIT_MB:-4096}m

  gateway:
    extends: service
    command: [gateway]
    mem_limit: ${WARREN_GATEWAY_LIMIT_MB:-2048}m
    environment:
      WARREN_TOKEN: ${WARREN_TOKEN:-}
      WARREN_PRIVATE_NETWORK: "true"
      WARREN_ALLOW_HOSTS: gateway,${WARREN_ALLOW_HOSTS:-}
      WARREN_ALLOW_ORIGINS:
      WARREN_BROKER_UI: ${WARREN_BROKER_UI:-http://${WARREN_RABBITMQ_BIND_ADDRESS:-localhost}:${WARREN_UI_PORT:-15672}}
      WARREN_BROKER_API: http://warren@rabbitmq:15672
      WARREN_BROKER_API_PASSWORD: ${WARREN_RABBITMQ_PASSWORD:-warren}

  # The command line. It starts as root, only to become the owner of the folder that it is given.
  cli:
    extends: confined
    profiles: [cli]
    image: ${WARREN_IMAGE:-warren:local}
    pull_policy: never
    restart: "no"
    mem_limit: ${WARREN_WORKER_LIMIT_MB:-4096}m
    user: root
    # KILL lets the init process pass signals on to another user's process.
    cap_add: [SETUID, SETGID, KILL]
    # Under SELinux, the folder would otherwise have to be relabelled.
    security_opt: ["label=disable"]
    init: true
    entrypoint: [as-folder-owner, warren]
    working_dir: /work
    tmpfs: [/tmp]
    environment:
      WARREN_DEFAULT_SERVER: http://gateway:8080
      WARREN_TOKEN: ${WARREN_TOKEN:-}
    healthcheck:
      disable: true

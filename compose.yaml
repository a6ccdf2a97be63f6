# docs/operations.md says what goes into .env, and how to scale and back up.

x-settings: &settings
  SYMHIVE_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env; `openssl rand -hex 24` makes one}@redis:6379/0
  SYMHIVE_HOME: /data
  SYMHIVE_NODE: local # the containers see the same folders, so they are one host
  SYMHIVE_ROOTS: ${SYMHIVE_CODE:?set it in .env to the absolute path of the folder that holds your checkouts}
  SYMHIVE_GITHUB_URL: ${SYMHIVE_GITHUB_URL:-}
  SYMHIVE_GIT_HOSTS: ${SYMHIVE_GIT_HOSTS:-}
  SYMHIVE_GIT_SILENCE_SECONDS: ${SYMHIVE_GIT_SILENCE_SECONDS:-}
  SYMHIVE_MODEL_URL: ${SYMHIVE_MODEL_URL:-}
  SYMHIVE_MODEL_NAME: ${SYMHIVE_MODEL_NAME:-}
  FIREKEEP_CORTEX_URL: ${FIREKEEP_CORTEX_URL:-}
  SYMHIVE_LOG_LEVEL: ${SYMHIVE_LOG_LEVEL:-info}

x-server-settings: &server-settings
  <<: *settings
  SYMHIVE_HOST: 0.0.0.0
  SYMHIVE_PORT: "9120"
  SYMHIVE_ADMIN_KEY: ${SYMHIVE_ADMIN_KEY:?set it in .env; `openssl rand -hex 24` makes one}
  SYMHIVE_ALLOWED_HOSTS: api,mcp_gateway,${SYMHIVE_ALLOWED_HOSTS:-}
  SYMHIVE_PUBLIC_URL: ${SYMHIVE_PUBLIC_URL:-}
  SYMHIVE_TLS_CERT: ${SYMHIVE_TLS_CERT:-}
  SYMHIVE_TLS_KEY: ${SYMHIVE_TLS_KEY:-}
  SYMHIVE_SERVERS: ${SYMHIVE_SERVERS:-}
  SYMHIVE_VIEW_MEMORY_MB: ${SYMHIVE_VIEW_MEMORY_MB:-}
  SYMHIVE_ANSWER_SECONDS: ${SYMHIVE_ANSWER_SECONDS:-}

x-logins: &logins # for the services that talk to git hosts
  SYMHIVE_GITHUB_API_URL: ${SYMHIVE_GITHUB_API_URL:-}
  SYMHIVE_GITHUB_APP_ID: ${SYMHIVE_GITHUB_APP_ID:-}
  SYMHIVE_GITHUB_APP_KEY: ${SYMHIVE_GITHUB_APP_KEY:-}
  SYMHIVE_GIT_TOKENS: ${SYMHIVE_GIT_TOKENS:-}
  GITHUB_TOKEN: ${GITHUB_TOKEN:-}

x-health: &health
  interval: 15s
  timeout: 10s
  start_period: 60s

x-logging: &logging
  driver: local # rotates

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging
  depends_on:
    redis: { condition: service_healthy }
  volumes: # folders are mounted where the host has them, so that agents and the index agree on paths
    - data:/data
    - ${SYMHIVE_CODE}:${SYMHIVE_CODE}:ro

x-server-volumes: &server-volumes # compose has no optional mount, so /dev/null stands in where there is no certificate
  - data:/data
  - ${SYMHIVE_CODE}:${SYMHIVE_CODE}:ro
  - ${SYMHIVE_TLS_CERT:-/dev/null}:${SYMHIVE_TLS_CERT:-/run/no-certificate}:ro
  - ${SYMHIVE_TLS_KEY:-/dev/null}:${SYMHIVE_TLS_KEY:-/run/no-key}:ro

services:
  redis:
    image: redis:8-alpine
    user: redis
    restart: unless-stopped
    logging: *logging
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
      REDIS_MEMORY: ${REDIS_MEMORY:-4gb}
    command: # the password comes by stdin, since anyone on the host can read a process's arguments
      - sh
      - -c
      - |
        exec redis-server - <<END
        port 6379
        requirepass "$$REDISCLI_AUTH"
        appendonly yes
        save ""
        rdbcompression no
        maxmemory $$REDIS_MEMORY
        maxmemory-policy noeviction
        busy-reply-threshold 60000
        END
    volumes: ["redis:/data"]
    healthcheck:
      <<: *health
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 3s
      start_period: 10m # a large store takes a while to load

  api:
    <<: *service
    command: [symhive, api, --mcp]
    environment:
      <<: *server-settings
      SYMHIVE_WEBHOOK_SECRET: ${SYMHIVE_WEBHOOK_SECRET:-}
      SYMHIVE_REVIEW_PULLS: ${SYMHIVE_REVIEW_PULLS:-}
      SYMHIVE_REVIEW_MAY_NAME: ${SYMHIVE_REVIEW_MAY_NAME:-}
    volumes: *server-volumes
    ports: ["${SYMHIVE_BIND:-127.0.0.1}:9120:9120"]
    healthcheck: { <<: *health, test: [CMD, symhive, ping, server] }

  mcp_gateway:
    <<: *service
    command: [symhive, gateway]
    environment:
      <<: *server-settings
      SYMHIVE_PUBLIC_URL: ${SYMHIVE_PUBLIC_URL:-http://localhost:9120} # boards are answered on the API's port
    volumes: *server-volumes
    ports: ["${SYMHIVE_BIND:-127.0.0.1}:9121:9120"]
    healthcheck: { <<: *health, test: [CMD, symhive, ping, server] }

  worker:
    <<: *service
    command: [symhive, worker]
    environment:
      <<: [*settings, *logins]
      FIREKEEP_INTERNAL_KEY: ${FIREKEEP_INTERNAL_KEY:-}
      SYMHIVE_MODEL_KEY: ${SYMHIVE_MODEL_KEY:-}
    volumes: # the edit tools write here
      - data:/data
      - ${SYMHIVE_CODE}:${SYMHIVE_CODE}
    healthcheck: { <<: *health, test: [CMD, symhive, ping, worker] }

  watcher:
    <<: *service
    command: [symhive, watcher]
    environment:
      <<: [*settings, *logins]
      SYMHIVE_POLL_SECONDS: ${SYMHIVE_POLL_SECONDS:-}
    healthcheck: { <<: *health, test: [CMD, symhive, ping, watcher] }

volumes:
  redis:
  data: # clones and index files, which can be made again, and vault.key, which cannot: see docs/vault.md

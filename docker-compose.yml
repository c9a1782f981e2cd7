# The stack that `reviewqueue up` runs, in containers. docs/deployment.md explains it.
# The first admin's password is in `docker compose logs web`.
name: reviewqueue

x-reviewqueue: &reviewqueue
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://reviewqueue@/reviewqueue?host=/run/postgresql
    REDIS_URL: redis://redis:6379/0
    OLLAMA_HOST: http://ollama:11434
    REVIEWQUEUE_PUBLIC_URL: ${REVIEWQUEUE_PUBLIC_URL:-http://127.0.0.1:${REVIEWQUEUE_PORT:-8000}}
  volumes:
    - home:/data
    - postgres-socket:/run/postgresql
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started
    ollama:
      condition: service_started

services:
  web:
    <<: *reviewqueue
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:${REVIEWQUEUE_PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      start_period: 60s

  worker:
    <<: *reviewqueue
    command: [worker]

  scheduler:
    <<: *reviewqueue
    command: [scheduler]

  # It has no network, only a socket in a volume of this project, so there is no password to choose or leak.
  postgres:
    image: postgres:18
    restart: unless-stopped
    network_mode: none
    shm_size: 256mb
    command: [-c, max_connections=200, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: reviewqueue
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - postgres:/var/lib/postgresql
      - postgres-socket:/var/run/postgresql
    healthcheck:
      # Over TCP, which the image's temporary server for the first set-up does not answer.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=reviewqueue]
      interval: 5s
      retries: 24

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]

  ollama:
    image: ollama/ollama:0.24.0
    restart: unless-stopped
    environment:
      OLLAMA_KEEP_ALIVE: "-1"
      OLLAMA_NO_CLOUD: "1"
      OLLAMA_NUM_PARALLEL: ${OLLAMA_NUM_PARALLEL:-2}
    volumes:
      - models:/root/.ollama

volumes:
  home:
  postgres:
  postgres-socket:
  models:

# Joins an n8n and an Ollama that already run in Docker. From the repository's root:
#
#   N8N_NETWORK=n8n_default docker compose -f docker-compose.yml -f examples/n8n/compose.join.yml up -d
#
# n8n then reaches this at http://reviewqueue:8000. docs/n8n.md explains the rest.
x-joined: &joined
  environment:
    OLLAMA_HOST: ${EXISTING_OLLAMA:-http://ollama:11434}
    # The other project may have a service called redis too.
    REDIS_URL: redis://reviewqueue-redis:6379/0
    REVIEWQUEUE_HOSTS: reviewqueue
    REVIEWQUEUE_CALLBACK_HOSTS: ${N8N_CALLBACK_HOST:-n8n:5678}
  depends_on: !override
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *joined
    networks:
      default: {}
      n8n:
        aliases: [reviewqueue]
  worker:
    <<: *joined
    networks: [default, n8n]
  scheduler:
    <<: *joined
  redis:
    networks:
      default:
        aliases: [reviewqueue-redis]
  ollama: !reset null

networks:
  n8n:
    name: ${N8N_NETWORK:?set N8N_NETWORK to the network that n8n is on (docker network ls)}
    external: true

# cp .env.example .env, fill in its secrets, then: docker compose up -d
# See docs/deployment.md.

x-database-password: &database-password ${PG_PASSWORD:?Set it in .env, for example to the output of openssl rand -hex 32}
x-hermes-key: &hermes-key ${HERMES_API_KEY:?Set it in .env, for example to the output of openssl rand -hex 32}

services:
  a2a-gateway:
    build:
      context: .
      dockerfile: docker/Dockerfile
    env_file: .env
    environment:
      GATEWAY_HOST: 0.0.0.0
      GATEWAY_PORT: ${GATEWAY_PORT:-8765}
      GATEWAY_DATA_DIR: /var/lib/a2a-gateway
      GATEWAY_ROUTES_CONFIG_PATH: /app/routes.yaml
      PG_HOST: ${PG_HOST:-postgres}
      PG_USER: ${PG_USER:-silvaengine}
      PG_PASSWORD: *database-password
      PG_DB: ${PG_DB:-silvaengine}
      HERMES_API_URL: ${HERMES_API_URL:-http://hermes:8642}
      HERMES_API_KEY: *hermes-key
    ports:
      - "${CONTAINER_ADDRESS:-0.0.0.0}:${CONTAINER_PORT:-8765}:${GATEWAY_PORT:-8765}"
    volumes:
      - type: bind
        source: ${GATEWAY_ROUTES_HOST_FILE:-./docker/routes.yaml}
        target: /app/routes.yaml
        read_only: true
        bind:
          create_host_path: false
      # For users.json. Docker creates a missing ./data for root, so what the gateway writes goes in a volume.
      - ./data:/app/data:ro
      - gateway-state:/var/lib/a2a-gateway
    networks: [default, database]
    extra_hosts:
      - host.docker.internal:host-gateway
    depends_on:
      postgres:
        condition: service_healthy
        required: false
      hermes:
        condition: service_healthy
        required: false
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    # Running tasks get 20 s to finish, and unfinished requests 5 s more.
    stop_grace_period: 35s
    restart: unless-stopped

  postgres:
    profiles: [postgres]
    image: postgres:${POSTGRES_VERSION:-17.12-alpine}
    environment:
      POSTGRES_USER: ${PG_USER:-silvaengine}
      POSTGRES_PASSWORD: *database-password
      POSTGRES_DB: ${PG_DB:-silvaengine}
      PGDATA: /var/lib/postgresql/data/pgdata
    volumes:
      - ${POSTGRES_DATA_PATH:-./postgres_data}:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # Over TCP, because the server that creates the database answers on its socket before it restarts.
      test: [CMD-SHELL, 'pg_isready -h 127.0.0.1 -U "$$POSTGRES_USER" -d "$$POSTGRES_DB"']
      interval: 5s
      timeout: 5s
      start_period: 60s
    restart: unless-stopped

  # The agent has a terminal, so it gets neither the whole .env nor the database's network.
  hermes:
    profiles: [hermes]
    image: ${HERMES_IMAGE:-nousresearch/hermes-agent}:${HERMES_TAG:-v2026.7.20}
    command: [gateway, run]
    environment:
      API_SERVER_ENABLED: "true"
      API_SERVER_HOST: 0.0.0.0
      API_SERVER_PORT: ${API_SERVER_PORT:-8642}
      API_SERVER_KEY: *hermes-key
      HERMES_DASHBOARD: "0"
      HERMES_UID: ${HERMES_UID:-1000}
      HERMES_GID: ${HERMES_GID:-1000}
      HERMES_APPROVAL_TIMEOUT: ${HERMES_APPROVAL_TIMEOUT:-60}
      HERMES_MODEL_PROVIDER: ${HERMES_MODEL_PROVIDER:-anthropic}
      HERMES_MODEL: ${HERMES_MODEL:-claude-opus-4-8}
      HERMES_MODEL_BASE_URL: ${HERMES_MODEL_BASE_URL:-}
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
      OPENROUTER_API_KEY: ${OPENROUTER_API_KEY:-}
      NOUS_API_KEY: ${NOUS_API_KEY:-}
      OLLAMA_API_KEY: ${OLLAMA_API_KEY:-}
      OLLAMA_BASE_URL: ${OLLAMA_BASE_URL:-}
    ports:
      - "127.0.0.1:${HERMES_GATEWAY_PORT:-8642}:${API_SERVER_PORT:-8642}"
    volumes:
      - ./docker/hermes.yaml:/etc/hermes/config.yaml:ro
      - ${HERMES_DATA_FOLDER:-./www/hermes}:/opt/data
      - ${PROJECTS_FOLDER:-./www/projects}:/opt/projects
    extra_hosts:
      - host.docker.internal:host-gateway
    shm_size: ${HERMES_SHM_SIZE:-1g}
    mem_limit: ${HERMES_MEMORY_LIMIT:-4g}
    cpus: ${HERMES_CPU_LIMIT:-0}
    healthcheck:
      test: [CMD-SHELL, 'curl -fsS "http://127.0.0.1:$$API_SERVER_PORT/health"']
      interval: 5s
      timeout: 5s
      start_period: 120s
    restart: unless-stopped

networks:
  database:
    internal: true

volumes:
  gateway-state:

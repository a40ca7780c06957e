# One host. First: neverwho secrets create deploy/compose/secrets
name: neverwho

x-hardened: &hardened
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *hardened
  restart: unless-stopped
  stop_grace_period: 30s
  healthcheck:
    # This port opens once the service is ready.
    test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 50053), 2)"]
    interval: 5s
    start_period: 30m

x-settings: &settings
  NEVERWHO_LISTEN: 0.0.0.0:50051
  NEVERWHO_HEALTH_LISTEN: 127.0.0.1:50053
  NEVERWHO_SECRETS_FOLDER: /etc/neverwho/secrets
  NEVERWHO_TLS_FOLDER: /etc/neverwho/tls

x-store: &store
  <<: *service
  environment:
    <<: *settings
    NEVERWHO_PEER_LISTEN: 0.0.0.0:50052
  networks: [services, database]
  depends_on:
    migrate: {condition: service_completed_successfully}

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # An error's detail and statement can hold users' data.
    command: [postgres, --shared_buffers=512MB, --log_error_verbosity=terse, --log_min_error_statement=panic]
    shm_size: 512mb
    environment:
      POSTGRES_PASSWORD_FILE: /etc/neverwho/secrets/admin-password
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes:
      - data:/var/lib/postgresql
      - ./init.sql:/docker-entrypoint-initdb.d/init.sql:ro
      - ./secrets/postgres:/etc/neverwho/secrets:ro
    networks: [database]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1]
      interval: 2s
      start_period: 5m

  migrate:
    <<: *hardened
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: auth}
    command: [migrate]
    environment:
      NEVERWHO_SECRETS_FOLDER: /etc/neverwho/secrets
      NEVERWHO_TIME_ZONE: ${NEVERWHO_TIME_ZONE:-UTC}
    volumes: ["./secrets/migrate:/etc/neverwho/secrets:ro"]
    networks: [database]
    depends_on:
      postgres: {condition: service_healthy}

  auth:
    <<: *store
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: auth}
    command: [serve, auth]
    ports: ["${NEVERWHO_BIND:-127.0.0.1}:50061:50051"]
    volumes: ["./secrets/auth:/etc/neverwho/secrets:ro", "./secrets/auth-tls:/etc/neverwho/tls:ro"]

  retrieval:
    <<: *store
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: retrieval}
    command: [serve, retrieval]
    ports: ["${NEVERWHO_BIND:-127.0.0.1}:50062:50051"]
    volumes: ["./secrets/retrieval:/etc/neverwho/secrets:ro", "./secrets/retrieval-tls:/etc/neverwho/tls:ro"]

  orders:
    <<: *store
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: orders}
    command: [serve, orders]
    ports: ["${NEVERWHO_BIND:-127.0.0.1}:50063:50051"]
    volumes: ["./secrets/orders:/etc/neverwho/secrets:ro", "./secrets/orders-tls:/etc/neverwho/tls:ro"]

  gateway:
    <<: *service
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: gateway}
    command: [serve, llm_gateway]
    environment:
      <<: *settings
      NEVERWHO_AUTH_ADDRESS: auth:50052
      NEVERWHO_RETRIEVAL_ADDRESS: retrieval:50052
      NEVERWHO_ORDERS_ADDRESS: orders:50052
      NEVERWHO_MODEL: ${NEVERWHO_MODEL:-}
      NEVERWHO_MODEL_URL: ${NEVERWHO_MODEL_URL:-}
    ports: ["${NEVERWHO_BIND:-127.0.0.1}:50064:50051"]
    volumes: ["./secrets/gateway:/etc/neverwho/secrets:ro", "./secrets/gateway-tls:/etc/neverwho/tls:ro"]
    networks: [services]

networks:
  services: {}
  # The gateway is not on it, and it has no way out.
  database: {internal: true}

volumes:
  data: {}

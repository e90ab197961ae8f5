# A gateway and a worker over PostgreSQL and Redis. Settings come from `.env`: see docs/deployment.md.
x-node: &node
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgres://tutor:${POSTGRES_PASSWORD:?set it in .env}@postgres/tutor
    REDIS_URL: redis://redis
    TUTOR_ADMIN_TOKEN: ${TUTOR_ADMIN_TOKEN:?set it in .env}
    PORT: "8000"
    FORWARDED_ALLOW_IPS: 172.16.0.0/12,192.168.0.0/16 # A proxy on the host comes through the bridge.
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  restart: unless-stopped
  stop_grace_period: 30s # Docker's 10 s would cut the drain short.

services:
  web:
    <<: *node
    command: serve --hosted --no-worker --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"] # For a proxy on this machine, which adds TLS.
    volumes: ["models:/models"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as u; u.urlopen("http://127.0.0.1:8000/healthz")
      start_period: 15m # A first start fetches the embedded models.

  worker:
    <<: *node
    command: worker --hosted

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: tutor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username tutor
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    # Only a cache, and it holds learners' facts: nothing goes to disk.
    command: redis-server --save "" --maxmemory 128mb --maxmemory-policy allkeys-lru
    restart: unless-stopped

volumes:
  models:
  postgres:

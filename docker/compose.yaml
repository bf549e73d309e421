# See docs/guides/serving.md. The passwords, and any other of Tocsin's settings, go into .env beside this.
name: tocsin

x-tocsin: &tocsin
  build:
    context: ..
    dockerfile: docker/Dockerfile
  env_file: .env
  environment:
    DATABASE_URL: postgres://tocsin:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres:5432/tocsin
    BROKER_URL: redis://:${REDIS_PASSWORD:?set it in docker/.env}@redis:6379/0
    TOCSIN_URL: ${TOCSIN_URL:-http://localhost:8000}
    TOCSIN_LOG: ${TOCSIN_LOG:-INFO}
  volumes:
    - data:/data
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  web:
    <<: *tocsin
    command: [tocsin, serve, --host, 0.0.0.0, --no-workers, --no-link]
    ports:
      - 127.0.0.1:8000:8000 # only for a proxy on this machine
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/ready')"]
      interval: 10s
      start_period: 2m
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  workers:
    <<: *tocsin
    command: [tocsin, worker]
    depends_on:
      web: { condition: service_healthy } # by then it has migrated the database

  postgres:
    image: postgres:17-bookworm
    command: [postgres, -c, shared_buffers=1GB] # holds the indexes of a million posts
    environment:
      POSTGRES_USER: tocsin
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # By TCP, as the server that sets up a new database answers on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tocsin]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

  redis:
    image: redis:7-bookworm
    # It saves nothing: the database knows every job, and lost messages are sent again.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in docker/.env}"]
    restart: unless-stopped

volumes:
  data:
  postgres:

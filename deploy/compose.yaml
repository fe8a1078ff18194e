# Copy this file next to the Dockerfile, set POSTGRES_PASSWORD in .env, and run `docker compose up --build`.
# `docker compose down` keeps the data, and `down --volumes` deletes it.
services:
  tidemark:
    build: .
    environment:
      DATABASE_URL: postgres://tidemark:${POSTGRES_PASSWORD:?set it in .env, with letters and digits only}@postgres/tidemark
    ports:
      - 127.0.0.1:4100:4100
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4100/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 10s
      start_period: 30s
    # worker.graceMs, and 10 s to hand over.
    stop_grace_period: 35s
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: tidemark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that initializes the data listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tidemark]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:

# A PostgreSQL with pgvector, for a hub. docs/hub-postgres.md says how to use it.
name: lore-hub
services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=2GB, -c, max_wal_size=4GB]
    shm_size: 1gb
    environment:
      POSTGRES_DB: lore
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to the password of the role postgres}
    ports:
      - 127.0.0.1:5432:5432 # open it to others only once it has a certificate
    volumes:
      - data:/var/lib/postgresql
volumes:
  data:

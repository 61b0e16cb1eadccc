# The whole service on one machine. See docs/deploying.md for the first steps.
name: govharvest

x-container: &container
  image: govharvest
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-with-database: &with-database
  <<: *container
  environment:
    PGPASSWORD: &password ${DATABASE_PASSWORD:?Put DATABASE_PASSWORD in deploy/.env}
    GOVHARVEST_LOG: ${GOVHARVEST_LOG:-text}
  depends_on:
    postgres: {condition: service_healthy}
  healthcheck:
    test: [CMD, govharvest, status, --workspace, /stack]
    interval: 5m
    timeout: 1m

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    security_opt: ["no-new-privileges:true"]
    logging: *logging
    shm_size: 256m
    environment:
      POSTGRES_USER: govharvest
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [database]
    healthcheck:
      # Over TCP, since the server that first sets the database up answers on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, govharvest]
      interval: 10s
      start_period: 1m

  due:
    <<: *with-database
    build: {context: .., dockerfile: deploy/Containerfile}
    command: [govharvest, due, --workspace, /stack, --forever]
    stop_grace_period: 3m
    # A bare path is a volume of the container's own. Files pass through /tmp, and may be too large for memory.
    volumes: ["workspace:/stack", "warc:/warc", "backups:/backups", /tmp]
    networks: [database, cluster, outside]

  crawler:
    <<: *with-database
    command: [govharvest, crawler, --workspace, /stack]
    stop_grace_period: 1m
    volumes: [/stack, "warc:/warc", /tmp]
    networks: [database, outside]
    deploy: {replicas: "${CRAWLERS:-1}"}

  pages:
    <<: *with-database
    command: [govharvest, serve, --workspace, /stack, --host, 0.0.0.0, --port, "8765", --sign-in]
    ports: ["127.0.0.1:8765:8765"]
    volumes: ["workspace:/stack", "warc:/warc", /tmp]
    networks: [database, cluster, outside]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8765/sign-in')"]
      interval: 30s
      start_period: 1m

  # It runs whatever it is sent. Never publish its port, or put another container on its network.
  dask:
    <<: *container
    command: [dask, scheduler, --host, 0.0.0.0, --port, "8786", --no-dashboard, --dashboard-address, "127.0.0.1:8787"]
    environment:
      DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL: 500ms
      DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED: "False"
    tmpfs: [/tmp]
    networks: [cluster]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8787/health')"]
      interval: 30s
      start_period: 1m

  worker:
    <<: *container
    command: [govharvest, worker, "tcp://dask:8786", --port, "8790", --threads, "${WORKER_THREADS:-0}"]
    volumes: ["warc:/warc:ro", /tmp]
    networks: [cluster]
    depends_on:
      dask: {condition: service_healthy}
    deploy: {replicas: "${WORKERS:-1}"}
    healthcheck:
      test: [CMD, python, -c, "import socket as s; s.create_connection((s.gethostname(), 8790), 5)"]
      interval: 30s
      start_period: 1m

networks:
  database: {internal: true}
  cluster: {internal: true}
  outside: {}

volumes:
  database: {}
  workspace: {}
  warc: {}
  backups: {}

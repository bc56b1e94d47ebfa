# Neo4j and the service, reachable from this machine only. The three secrets come from .env; see docs/docker.md.
name: apiloom

x-registry: &registry
  APILOOM_NEO4J_URI: bolt://neo4j:7687
  APILOOM_NEO4J_PASSWORD: ${APILOOM_NEO4J_PASSWORD:?choose one of at least 8 characters, without a slash}

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${APILOOM_NEO4J_PASSWORD:?choose one of at least 8 characters, without a slash}
      NEO4J_server_memory_heap_max__size: ${APILOOM_NEO4J_HEAP:-3g}
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      # Nothing is reported, and Browser may load nothing from another host.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        font-src 'self' data:; base-uri 'none'; object-src 'none'; frame-ancestors 'none';
        connect-src 'self' ws://localhost:* http://localhost:*
      # LOAD CSV reaches no file and no address.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      # HTTP is the last part of Neo4j to come up.
      test: [CMD, wget, --quiet, --no-proxy, --output-document=/dev/null, "http://127.0.0.1:7474/"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 5m

  apiloom:
    build: .
    restart: unless-stopped
    init: true
    environment:
      <<: *registry
      APILOOM_READ_KEY: ${APILOOM_READ_KEY:?choose the key that lets callers read}
      APILOOM_ADMIN_KEY: ${APILOOM_ADMIN_KEY:?choose another key, which lets callers write}
      APILOOM_ALLOWED_HOSTS: ${APILOOM_ALLOWED_HOSTS:-apiloom}
      APILOOM_BROWSER_URL: http://localhost:7474/browser/
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - apiloom-data:/data
    healthcheck:
      # /readyz would fail until the first training, which runs in this container.
      test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8080/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 2m
    depends_on:
      neo4j:
        condition: service_healthy

  # Browser with apiloom's style sheet and tour: docker compose up tour
  tour:
    profiles: [tour]
    build: .
    init: true
    command: [apiloom, browser, --no-open, --host, 0.0.0.0, --port, "7475", --connect, "bolt://localhost:7687"]
    environment: *registry
    ports:
      - 127.0.0.1:7475:7475
    volumes:
      - apiloom-data:/data
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 7475))"]
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  neo4j-data:
  neo4j-logs:
  apiloom-data:

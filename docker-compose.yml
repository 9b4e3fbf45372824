# Fuseki, kgupdate watching sources for it, and the web app:  KGUPDATE_PASSWORD=... docker compose up -d
# Both servers listen on this machine alone. docs/deployment.md has the settings.
x-login: &login
  KGUPDATE_USER: ${KGUPDATE_USER:-kgupdate}
  KGUPDATE_PASSWORD: ${KGUPDATE_PASSWORD:?choose a password and set KGUPDATE_PASSWORD}

x-kgupdate: &kgupdate
  build: .
  volumes:
    - ${KGUPDATE_FOLDER:-./examples/watch}:/watch:ro
    - cache:/home/kgupdate
  depends_on:
    - fuseki
  restart: unless-stopped
  stop_grace_period: 1m

services:
  fuseki:
    build: fuseki
    environment: *login
    ports:
      - "127.0.0.1:${FUSEKI_PORT:-3030}:3030"
    volumes:
      - fuseki-data:/data
    restart: unless-stopped

  watch:
    <<: *kgupdate
    command: watch
    environment:
      <<: *login
      KGUPDATE_STORE: http://fuseki:3030/kg

  serve:
    <<: *kgupdate
    command: serve --host 0.0.0.0 --port 8000
    environment:
      <<: *login
      KGUPDATE_STORE: http://fuseki:3030/kg
      KGUPDATE_SERVE_PASSWORD: # taken from the shell or .env, if it is set there
      FORWARDED_ALLOW_IPS: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16 # a proxy on the host comes by Docker's network
    ports:
      - "127.0.0.1:${SERVE_PORT:-8000}:8000"

volumes:
  fuseki-data:
  cache:

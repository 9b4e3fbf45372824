# Fuseki, and kgupdate watching sources for it:  KGUPDATE_PASSWORD=... docker compose up -d
# Fuseki serves http://localhost:3030/kg to this machine alone, as the user "kgupdate".
# KGUPDATE_FOLDER holds the kgupdate.toml that lists the sources.
services:
  fuseki:
    build: fuseki
    environment:
      KGUPDATE_USER: ${KGUPDATE_USER:-kgupdate}
      KGUPDATE_PASSWORD: ${KGUPDATE_PASSWORD:?choose a password and set KGUPDATE_PASSWORD}
    ports:
      - "127.0.0.1:${FUSEKI_PORT:-3030}:3030"
    volumes:
      - fuseki-data:/data
    restart: unless-stopped

  watch:
    build: .
    command: watch
    environment:
      KGUPDATE_STORE: http://fuseki:3030/kg
      KGUPDATE_USER: ${KGUPDATE_USER:-kgupdate}
      KGUPDATE_PASSWORD: ${KGUPDATE_PASSWORD:?choose a password and set KGUPDATE_PASSWORD}
      KGUPDATE_RETRIES: "8" # Fuseki takes a while to start
    volumes:
      - ${KGUPDATE_FOLDER:-./examples/watch}:/watch:ro
    depends_on:
      - fuseki
    restart: unless-stopped
    stop_grace_period: 1m

volumes:
  fuseki-data:

# Fuseki for kgupdate:  KGUPDATE_PASSWORD=... docker compose up -d
# It serves http://localhost:3030/kg to this machine alone, as the user "kgupdate".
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

volumes:
  fuseki-data:

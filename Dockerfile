FROM python:3.13-slim
RUN --mount=target=/source pip install --no-cache-dir /source && useradd --system --create-home kgupdate
USER kgupdate
WORKDIR /watch
ENTRYPOINT ["kgupdate"]

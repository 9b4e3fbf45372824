# Apache publishes no Fuseki image, so this takes the server from Maven.
FROM maven:3.9-eclipse-temurin-21 AS download
ARG FUSEKI_VERSION=5.6.0
RUN mvn --batch-mode --quiet dependency:copy -DoutputDirectory=/fuseki -Dmdep.stripVersion=true \
    -Dartifact=org.apache.jena:jena-fuseki-server:${FUSEKI_VERSION}

FROM eclipse-temurin:21-jre
RUN useradd --system fuseki && install --directory --owner fuseki /data
COPY --from=download /fuseki/jena-fuseki-server.jar /fuseki/
COPY config.ttl start /fuseki/
USER fuseki
WORKDIR /data
EXPOSE 3030
ENTRYPOINT ["sh", "/fuseki/start"]

FROM maven:3-eclipse-temurin-21 AS build
WORKDIR /source
COPY . .
RUN mvn -B -ntp -q -pl server -am -Dmaven.test.skip=true package \
    && mkdir /opt/onefold \
    && tar -xzf server/target/onefold-*.tar.gz -C /opt/onefold --strip-components=1

FROM eclipse-temurin:21-jre
COPY --from=build /opt/onefold /opt/onefold
RUN ln -s /opt/onefold/bin/onefold /usr/local/bin/onefold \
    && useradd --no-log-init --create-home --uid 10001 onefold \
    && install -d -o onefold -m 700 /data
USER 10001
# The first run makes the class-data archive.
RUN onefold --version
ENV ONEFOLD_DATA=/data ONEFOLD_LISTEN=0.0.0.0:9000 ONEFOLD_ADMIN_LISTEN=0.0.0.0:9001
VOLUME /data
EXPOSE 9000 9001
HEALTHCHECK --start-period=60s CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/9001 && printf 'GET /health/ready HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q '^HTTP/1.1 200' <&3"]
ENTRYPOINT ["onefold"]
CMD ["serve"]

ARG BUILD_IMAGE=docker.io/library/eclipse-temurin:25-jdk
ARG RUN_IMAGE=docker.io/library/eclipse-temurin:25-jre

FROM ${BUILD_IMAGE} AS build
ARG MAVEN_VERSION=3.10.3
# The distribution's Maven is too old for the build. It downloads a newer one from the same repository as the dependencies.
RUN apt-get update && apt-get install -y --no-install-recommends maven && rm -rf /var/lib/apt/lists/* \
 && mvn -B -q dependency:unpack -Dartifact=org.apache.maven:apache-maven:${MAVEN_VERSION}:zip:bin -DoutputDirectory=/opt
ENV PATH=/opt/apache-maven-${MAVEN_VERSION}/bin:${PATH}
WORKDIR /build
COPY .mvn .mvn
COPY pom.xml .
RUN mvn -B -q dependency:copy-dependencies -DoutputDirectory=training-lib
COPY src src
RUN mvn -B -q package -DskipTests \
 && java -Djarmode=tools -jar target/lookup-agent.jar extract --layers --destination extracted

FROM ${RUN_IMAGE} AS layout
WORKDIR /app
COPY --from=build /build/extracted/dependencies/ ./
COPY --from=build /build/extracted/snapshot-dependencies/ ./
COPY --from=build /build/extracted/application/ ./

# An AOT cache is valid only for the JVM and the jars that it was recorded with, so this stage extends the runtime layout.
FROM layout AS training
COPY --from=build /build/training-lib /training/lib
COPY --from=build /build/target/classes /build/target/test-classes /training/classes/
# The training run uses the tests' PostgreSQL, which does not start as root.
USER nobody
# Cached adapters are machine code for the build machine's CPU, and crash on an older one (JDK-8388703).
RUN java -cp '/training/classes:/training/lib/*' com.example.lookupagent.bench.Training \
    -XX:AOTCacheOutput=/tmp/app.aot -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching \
    -XX:+UseCompactObjectHeaders -XX:+UseSerialGC -Xmx1g -jar lookup-agent.jar

FROM layout
COPY --from=training --chown=0:0 /tmp/app.aot app.aot
USER 10001:10001
EXPOSE 8080 8081
# With less inlining the JIT compiler finishes sooner, which doubles a new pod's throughput in its first minute.
ENTRYPOINT ["java", "-XX:AOTCache=app.aot", "-XX:+UseCompactObjectHeaders", "-XX:FreqInlineSize=50", "-XX:MaxInlineLevel=6", \
  "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "-jar", "lookup-agent.jar"]

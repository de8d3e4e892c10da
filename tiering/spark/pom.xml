<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.onefold</groupId>
    <artifactId>onefold-parent</artifactId>
    <version>1.0.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>onefold-tiering-spark</artifactId>
  <description>The cloud tier's batch jobs as one jar for spark-submit.</description>

  <dependencies>
    <dependency>
      <groupId>io.onefold</groupId>
      <artifactId>onefold-tiering</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>${picocli.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>onefold-spark</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <!-- The jobs open no store and serve nothing, and Spark has its own zstd, Jackson and logging. -->
              <artifactSet>
                <includes>
                  <include>io.onefold:*</include>
                  <include>info.picocli:*</include>
                  <include>software.amazon.*:*</include>
                  <include>org.apache.httpcomponents.client5:*</include>
                  <include>org.apache.httpcomponents.core5:*</include>
                  <include>org.reactivestreams:*</include>
                  <include>com.github.ben-manes.caffeine:*</include>
                </includes>
              </artifactSet>
              <!-- Many clusters have another version of these for Hadoop's S3A. -->
              <relocations>
                <relocation>
                  <pattern>software.amazon</pattern>
                  <shadedPattern>io.onefold.shaded.amazon</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.hc</pattern>
                  <shadedPattern>io.onefold.shaded.hc</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.onefold.tiering.internal.spark.SparkJob</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

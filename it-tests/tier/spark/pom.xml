<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the jars of a Spark installation, with the versions that Spark itself chooses. It builds nothing. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.onefold</groupId>
  <artifactId>spark-home</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>4.3.0</version>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose choice of JUnit and Netty it would press on whoever imports it. -->
  <groupId>io.onefold</groupId>
  <artifactId>onefold-bom</artifactId>
  <version>1.0.0</version>
  <packaging>pom</packaging>
  <description>The versions of Onefold's libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.onefold</groupId>
        <artifactId>onefold-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.onefold</groupId>
        <artifactId>onefold-gpu</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.onefold</groupId>
        <artifactId>onefold-s3-adapter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.onefold</groupId>
        <artifactId>onefold-balancer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.onefold</groupId>
        <artifactId>onefold-tiering</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.onefold</groupId>
        <artifactId>onefold-server</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- So that the project's "mvn spotless:apply" passes through. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.onefold</groupId>
    <artifactId>onefold-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>onefold-balancer</artifactId>
  <description>Places groups of components on racks, servers and devices. Pure algorithms, with no I/O.</description>

  <properties>
    <module.name>io.onefold.balancer</module.name>
  </properties>
</project>

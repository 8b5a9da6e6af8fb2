<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bloomkit</groupId>
    <artifactId>bloomkit</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>examples</artifactId>
  <description>Runnable, tested uses of the library.</description>

  <properties>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.bloomkit</groupId>
      <artifactId>bloom-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.bloomkit</groupId>
      <artifactId>bloom-counting</artifactId>
    </dependency>
    <dependency>
      <groupId>io.bloomkit</groupId>
      <artifactId>bloom-scalable</artifactId>
    </dependency>
    <dependency>
      <groupId>io.bloomkit</groupId>
      <artifactId>bloom-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bloomkit</groupId>
      <artifactId>bloom-stats</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

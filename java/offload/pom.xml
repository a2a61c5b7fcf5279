<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>pinwatch</groupId>
    <artifactId>pinwatch-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>pinwatch-offload</artifactId>
  <description>Runs calls that would pin a virtual thread on a bounded pool of platform threads.</description>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>pinwatch</groupId>
    <artifactId>pinwatch-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>pinwatch-junit</artifactId>
  <description>Fails JUnit tests in which a virtual thread pins its carrier.</description>

  <properties>
    <!-- The folder that holds libpinwatch.so. -->
    <agent.directory>${project.basedir}/../../build</agent.directory>
  </properties>

  <!-- Provided, so that the user's own version of JUnit is the only one on the class path. -->
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${agent.directory}</directory>
        <includes>
          <include>libpinwatch.so</include>
        </includes>
        <targetPath>pinwatch/junit/${os.name}-${os.arch}</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED</argLine>
          <!-- These tests launch tests of their own, and the history is to hold only those. -->
          <systemPropertyVariables>
            <junit.platform.execution.listeners.deactivate>pinwatch.*</junit.platform.execution.listeners.deactivate>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

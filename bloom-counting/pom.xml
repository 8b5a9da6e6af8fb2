<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bloomkit</groupId>
    <artifactId>bloomkit</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>bloom-counting</artifactId>
  <description>A counting filter with deletion, and a cache guard built on it.</description>

  <dependencies>
    <dependency>
      <!-- Only to compile the annotation that tells Kryo how to store a filter. -->
      <groupId>com.esotericsoftware</groupId>
      <artifactId>kryo</artifactId>
      <version>5.6.2</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.bloomkit</groupId>
      <artifactId>bloom-core</artifactId>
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
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Shares the guard's contract suite with bloom-redis. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
              <includes>
                <include>io/bloomkit/counting/testing/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Only this profile downloads Kotlin and compiles the test that is written in it. -->
      <id>integration</id>
      <properties>
        <kotlin.version>2.4.21</kotlin.version>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.jetbrains.kotlin</groupId>
          <artifactId>kotlin-stdlib</artifactId>
          <version>${kotlin.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.jetbrains.kotlin</groupId>
            <artifactId>kotlin-maven-plugin</artifactId>
            <version>${kotlin.version}</version>
            <executions>
              <execution>
                <goals>
                  <goal>test-compile</goal>
                </goals>
                <configuration>
                  <sourceDirs>
                    <sourceDir>src/test/kotlin</sourceDir>
                  </sourceDirs>
                  <jvmTarget>17</jvmTarget>
                  <useDaemon>false</useDaemon>
                  <args>
                    <arg>-Werror</arg>
                  </args>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

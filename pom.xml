<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.onefold</groupId>
  <artifactId>onefold-parent</artifactId>
  <version>1.0.0</version>
  <packaging>pom</packaging>

  <name>Onefold</name>
  <description>Deduplicating storage for the JVM: a library and an S3 server on one engine.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <modules>
    <module>bom</module>
    <module>core</module>
    <module>gpu</module>
    <module>s3-adapter</module>
    <module>balancer</module>
    <module>tiering</module>
    <module>server</module>
    <module>benchmarks</module>
    <module>it-tests</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>21</maven.compiler.release>
    <test.jvm.args>--add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED -Xmx1g</test.jvm.args>
    <errorprone.args>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-.*</errorprone.args>

    <!-- -Djars.only leaves out the sources, the Javadoc and the archive. -->
    <jars.only>false</jars.only>
    <module.name>io.onefold.tools</module.name>

    <archunit.version>1.5.0</archunit.version>
    <assertj.version>3.27.7</assertj.version>
    <aws.version>2.59.7</aws.version>
    <caffeine.version>3.3.1</caffeine.version>
    <jackson.version>2.23.0</jackson.version>
    <jazzer.version>0.30.0</jazzer.version>
    <jcuda.version>12.6.0</jcuda.version>
    <jmh.version>1.37</jmh.version>
    <micrometer.version>1.18.0</micrometer.version>
    <netty.version>4.2.21.Final</netty.version>
    <picocli.version>4.7.7</picocli.version>
    <ratis.version>3.3.0</ratis.version>
    <rocksdb.version>11.8.1</rocksdb.version>
    <slf4j.version>2.0.20</slf4j.version>
    <zstd.version>1.6.0-1</zstd.version>
  </properties>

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
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>${slf4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>${slf4j.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>${assertj.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifestEntries>
                <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <!-- A JVM for each of two cores, with as little as possible running beside its tests. -->
            <forkCount>2</forkCount>
            <!-- The simulations schedule virtual threads themselves, which the JDK does not offer in public. -->
            <argLine>
              ${test.jvm.args} --add-opens java.base/java.lang=ALL-UNNAMED
              -XX:+UseSerialGC -Xmn300m -XX:InlineSmallCode=500 -XX:FreqInlineSize=50
            </argLine>
            <environmentVariables>
              <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
              <!-- For the buckets that tests serve on loopback. -->
              <AWS_ACCESS_KEY_ID>cloud-access-key</AWS_ACCESS_KEY_ID>
              <AWS_SECRET_ACCESS_KEY>cloud-secret-key</AWS_SECRET_ACCESS_KEY>
              <!-- Tests behave alike on machines with and without a GPU. -->
              <CUDA_VISIBLE_DEVICES>-1</CUDA_VISIBLE_DEVICES>
            </environmentVariables>
            <systemPropertyVariables>
              <org.slf4j.simpleLogger.defaultLogLevel>error</org.slf4j.simpleLogger.defaultLogLevel>
              <junit.jupiter.execution.timeout.default>5m</junit.jupiter.execution.timeout.default>
            </systemPropertyVariables>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Maven itself runs on an older Java: compile and test with the newest JDK on this machine. -->
    <profile>
      <id>find-jdk</id>
      <activation>
        <jdk>(,21)</jdk>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <!-- As in .mvn/jvm.config: javac ends before the optimising compiler has paid for itself. -->
              <compilerArgs combine.children="append">
                <arg>-J-XX:TieredStopAtLevel=1</arg>
              </compilerArgs>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-toolchains-plugin</artifactId>
            <version>3.3.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>select-jdk-toolchain</goal>
                </goals>
                <configuration>
                  <!-- Any version will do here, since this plugin's own refusal names no remedy. See below. -->
                  <version>[1,)</version>
                  <useJdk>Never</useJdk>
                  <comparator>version</comparator>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <id>record-jdk</id>
                <inherited>false</inherited>
                <phase>validate</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>javac</executable>
                  <commandlineArgs>-version</commandlineArgs>
                  <outputFile>${project.build.directory}/jdk.txt</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <id>require-jdk</id>
                <inherited>false</inherited>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <evaluateBeanshell>
                      <condition>
                        Integer.parseInt(new Scanner(new URL("${project.baseUri}target/jdk.txt").openStream())
                            .findWithinHorizon("(?&lt;=javac )[0-9]+", 0)) >= 21
                      </condition>
                      <message>Onefold needs a JDK 21 or newer, and none was found on this machine.
Install one, with your package manager (such as openjdk-21-jdk) or from https://adoptium.net.
If you have one in an unusual place, set JAVA_HOME to its folder.</message>
                    </evaluateBeanshell>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The formatter runs inside Maven's own JVM and needs 21 or newer: mvn spotless:apply -->
    <profile>
      <id>format</id>
      <activation>
        <jdk>[21,)</jdk>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <palantirJavaFormat>
                  <version>2.103.0</version>
                </palantirJavaFormat>
              </java>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Error Prone on all code and NullAway on the main sources; any warning fails. Needs JDK 22 or newer. -->
    <profile>
      <id>lint</id>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <fork>true</fork>
              <compilerArgs combine.children="append">
                <arg>-Xlint:all,-incubating,-processing,-serial,-try,-classfile,-path</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-XDaddTypeAnnotationsToSymbol=true</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
                <arg>-J-XX:TieredStopAtLevel=1</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.53.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.args} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.onefold -XepOpt:NullAway:JSpecifyMode=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.args} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=io.onefold</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- For each module that has a page in src/main/javadoc: those that applications depend on. -->
    <profile>
      <id>library</id>
      <activation>
        <file>
          <exists>src/main/javadoc/overview.html</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <configuration>
              <skipSource>${jars.only}</skipSource>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <skip>${jars.only}</skip>
              <legacyMode>true</legacyMode>
              <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
              <detectOfflineLinks>false</detectOfflineLinks>
              <doclint>all,-missing</doclint>
              <quiet>true</quiet>
              <additionalOptions>--add-modules jdk.incubator.vector</additionalOptions>
              <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Spark is large, and nothing else needs it. -->
    <profile>
      <id>spark</id>
      <modules>
        <module>tiering/spark</module>
      </modules>
    </profile>

    <!-- For .ci/fuzz. -->
    <profile>
      <id>fuzz</id>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>${jazzer.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

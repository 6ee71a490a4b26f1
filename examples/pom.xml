<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.btx</groupId>
    <artifactId>btx-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>btx-examples</artifactId>
  <description>A job for spark-submit, and a program that needs no Spark</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.btx</groupId>
      <artifactId>btx-format-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.binary.version}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>btx-examples_${scala.binary.version}</finalName>
    <outputDirectory>${project.build.directory}/classes_${scala.binary.version}</outputDirectory>
  </build>
</project>

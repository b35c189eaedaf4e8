<!-- The jars that the Spring Boot program runs on. In the clients that starters 2.3.3 and 2.3.6 bring, a request fails on any broker. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId>
  <artifactId>spring-jars</artifactId>
  <version>1</version>
  <dependencies>
    <dependency><groupId>org.apache.rocketmq</groupId><artifactId>rocketmq-spring-boot-starter</artifactId><version>2.3.0</version></dependency>
  </dependencies>
</project>

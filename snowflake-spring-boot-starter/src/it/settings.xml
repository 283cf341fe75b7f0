<?xml version="1.0" encoding="UTF-8"?>
<settings>
  <!-- Copies releases from the developer's own repository before it downloads them, and never writes there.
       Snapshots are off, so that a starter installed there earlier cannot stand in for the one just built. -->
  <profiles>
    <profile>
      <id>own-repository</id>
      <repositories>
        <repository>
          <id>own-repository</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
          <snapshots>
            <enabled>false</enabled>
          </snapshots>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>own-repository</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
          <snapshots>
            <enabled>false</enabled>
          </snapshots>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>own-repository</activeProfile>
  </activeProfiles>
</settings>

# Sonatype Nexus Repository 3's request logs. See logback-access.xml in its installation.
# The time is when the request ended.
format: nexus
title: Sonatype Nexus request log
family: web
absent: '-'
records:
  # After the status: the request's length (not in older versions), bytes sent, milliseconds.
  - pattern: |-
      (?x) ^(?<client>\S+)\ \S+\ (?<user>.+?)\ \[(?<time>[^\]]+)\]\ "(?<request>.*?)"
      \ (?<status>\d{3})(?:\ (?<received>\d+|-))?\ (?<sent>\d+|-)\ (?<elapsed>\d+)
      \ "(?<agent>(?:(?!"\ ").)*)"(?:\ \[.*\])?$
    end: ${time}
    duration_ms: ${elapsed}
    request:
      line: ${request}
      client: ${client}
      user: ${user}
      status: ${status}
      upload_size: ${received}
      body_size: ${sent}
      user_agent: ${agent}

samples:
  - log: >-
      10.0.0.5 - admin [13/Jul/2026:09:10:00 +0000] "PUT /repository/raw/a.txt HTTP/1.1" 201 5120 0
      60 "curl/8.5.0" [qtp100-776]
    events:
      - {actor: admin, end: '2026-07-13T09:10:00Z', traces: {upload_size: 5120, body_size: 0}}
---
format: nexus-out
title: Sonatype Nexus outbound request log
family: proxy
absent: '-'
records:
  - pattern: |-
      (?x) ^\[(?<time>\d\d/[^\]]+)\]\ (?<user>[^"]+)\ "(?<request>\S+\ [a-z]+://.*?)"
      \ (?<status>\d{3})\ (?<length>-?\d+|-)\ (?<elapsed>\d+)\ "(?<agent>.*)"(?:\ \[.*\])?$
    end: ${time}
    duration_ms: ${elapsed}
    request:
      line: ${request}
      user: ${user}
      status: ${status}
      body_size: ${length}
      user_agent: ${agent}

samples:
  - log: >-
      [13/Jul/2026:09:10:00 +0000] anonymous "GET https://pypi.example/simple/six/ HTTP/1.1" 200 -1
      31 "Nexus/3.65.0-02" [qtp100-776]
    events:
      - {outcome: succeeded, traces: {host: pypi.example, body_size: ''}}

# JFrog Artifactory's request logs. See "Request Log" and "Outbound Request Log" in JFrog's manual.
# The time is when the request ended. A path or user agent may hold a '|'.
format: artifactory
title: JFrog Artifactory request log
family: web
absent: '-'
records:
  # Version 7. The request's length comes before the response's. Other services log fewer columns.
  - pattern: |-
      (?x) ^(?<time>\d{4}-[^|]+)\|(?<trace>[^|]*)\|(?<client>[^|]*)\|(?<user>[^|]*)
      \|(?<method>[A-Z]+)\|(?<path>(?![a-z]+://).*?)\|(?<status>\d{3})
      (?: \|(?<received>-?\d*)\|(?<sent>-?\d*)\|(?<elapsed>[\d.-]*) (?:\|(?<agent>.*?))? )? \|*$
    end: ${time}
    duration_ms: ${elapsed}
    request:
      method: ${method}
      target: ${path}
      client: ${client}
      user: ${user}
      status: ${status}
      upload_size: ${received}
      body_size: ${sent}
      user_agent: ${agent}
      id: ${trace}

  # Version 6 has local time, and one length, which for an upload is said to be the upload's.
  - pattern: |-
      (?x) ^(?<time>\d{14})\|(?<elapsed>\d+)\|[A-Z]+\|(?<client>[^|]*)\|(?<user>[^|]*)
      \|(?<method>[A-Z]+)\|(?<path>.*)\|(?<protocol>[^|]*)\|(?<status>\d{3})\|(?<length>-?\d+)$
    end: ${time}
    duration_ms: ${elapsed}
    request:
      method: ${method}
      target: ${path}
      protocol: ${protocol}
      client: ${client}
      user: ${user}
      status: ${status}
      body_size: {from: '${method}', map: {GET: '${length}'}}
    fields: {length: '${length}'}

samples:
  - log: |
      2026-07-13T09:10:00.678Z|44db2b37|10.0.0.5|anonymous|GET|/api/pypi/simple/six/|200|-1|2048|12|pip/24.0
      20260713091001|8|REQUEST|0:0:0:0:0:0:0:1|admin|PUT|/libs/a.jar|HTTP/1.1|201|5120
    events:
      - start: 2026-07-13T09:10:00.666Z
        traces: {path: /api/pypi/simple/six/, body_size: 2048, upload_size: '', request_id: 44db2b37}
      - {actor: admin, action: PUT, traces: {client: '::1', body_size: ''}}
---
# What Artifactory fetched for someone. The trace id is that of their request. The manual and its
# own example disagree on the order of the two lengths, so neither is taken as a size.
format: artifactory-out
title: JFrog Artifactory outbound request log
family: proxy
absent: '-'
records:
  - pattern: |-
      (?x) ^(?<time>\d{4}-[^|]+)\|(?<trace>[^|]*)\|(?<repository>[^|]*)\|(?<user>[^|]*)
      \|(?<method>[A-Z]+)\|(?<url>[a-z]+://.*)\|(?<status>-?\d+)\|(?<lengths>-?\d*\|-?\d*)
      \|(?<elapsed>[\d.]+)$
    end: ${time}
    duration_ms: ${elapsed}
    request: {method: '${method}', target: '${url}', user: '${user}', status: '${status}', id: '${trace}'}
    fields: {repository: '${repository}', lengths: '${lengths}'}

samples:
  - log: 2026-07-13T09:10:00.670Z|44db2b37|pypi-remote||GET|https://pypi.example/simple/six/|200|0|2048|4
    events:
      - {outcome: succeeded, traces: {host: pypi.example, port: 443, request_id: 44db2b37}}

# Envoy's default access log, Istio's longer one, and the JSON of Istio and Envoy Gateway.
# See "Access logging" in Envoy's manual. The pattern's groups take the names of Istio's JSON keys.
format: envoy
title: Envoy or Istio access log
family: proxy
absent: '-'
records:
  - pattern: &line |-
      (?x) ^\[(?<start_time>\d{4}-[^\]]+)\]
      \ "(?<method>\S+)\ (?<path>.*?)\ (?<protocol>\S+)"
      \ (?<response_code>\d+|-)\ (?<response_flags>\S+)
      (?: \ (?<response_code_details>[^\s"]+)                                          # Istio
          \ (?<connection_termination_details>[^"]+)\ "[^"]*"
        | (?:\ "[^"]*"){1,2} )?                                                        # before 1.9
      \ (?<bytes_received>\d+)\ (?<bytes_sent>\d+)\ (?<duration>\d+|-)\ \S+
      \ "(?<x_forwarded_for>[^"]*)"\ "(?<user_agent>.*?)"\ "(?<request_id>[^"]*)"
      \ "(?<authority>[^"]*)"\ "(?<upstream_host>[^"]*)"
      (?: \ (?<upstream_cluster>[^\s"]+)\ \S+\ (?<downstream_local_address>\S+)        # Istio
          \ (?<downstream_remote_address>\S+) (?:\ (?<requested_server_name>\S+))? )?
    json: &keys [start_time, response_code]
    when: ['${method}', '${protocol}']
    start: ${start_time}
    duration_ms: ${duration}
    request:
      method: ${method}
      target: ['${path}', '${x-envoy-origin-path}']
      protocol: ${protocol}
      host: ['${authority}', '${:authority}']
      client: ${downstream_remote_address}
      server: &upstream {from: '${upstream_host}', match: '[^/]+$'}
      status: ${response_code}
      body_size: ${bytes_sent}
      upload_size: ${bytes_received}
      user_agent: ['${user_agent}', '${user-agent}']
      id: ['${request_id}', '${x-request-id}']
    outcome: &refusal
      - {from: '${response_flags}', match: '\bUAEX\b', then: refused}
      - {from: '${response_code_details}', match: ^rbac_access_denied, then: refused}
      - {from: '${upstream_cluster}', map: {BlackHoleCluster: refused}}
    traces: &verdict
      not_forwarded:
        - {from: '${response_flags}', match: '\b(UAEX|NR|NC|UH|UF|RL)\b', then: true}
        - {from: '${response_code_details}', match: ^(rbac_access_denied|direct_response), then: true}
        - {from: '${upstream_cluster}', map: {BlackHoleCluster: true}}
      error: ${response_flags}
    fields:
      details: ${response_code_details}
      forwarded_for: ${x_forwarded_for}

  # A TCP or TLS connection. A server name that starts "outbound_" is the mesh's own.
  - pattern: *line
    json: *keys
    start: ${start_time}
    duration_ms: ${duration}
    request:
      method: CONNECT
      host:
        - {from: '${requested_server_name}', match: '^(?!outbound_).+'}
        - *upstream
        - ${downstream_local_address}
      client: ${downstream_remote_address}
      server: *upstream
      wire_size: ${bytes_sent}
      upload_size: ${bytes_received}
    outcome:
      - *refusal
      - {from: '${connection_termination_details}', match: ^rbac_access_denied, then: refused}
      - {from: '${response_flags}', match: '\b(NR|NC|UH|UF)\b', then: failed}
      - {from: '${bytes_sent}', match: '^[1-9]', then: succeeded}
    traces: *verdict

  - pattern: '^\[\d{4}-\d\d-\d\d [\d:.]+\]\[|^\d{4}-\S+\s+(debug|info|warn|warning|error)\s'
    json: [level]
    skip: a message from the proxy itself

samples:
  - log: >-
      [2026-07-13T09:10:00.120Z] "GET /simple/six/?a=1 HTTP/1.1" 200 - 0 89 5 4 "-" "pip/24.0"
      "5f0c" "pypi.example" "tcp://192.0.2.10:443"
    events:
      - start: 2026-07-13T09:10:00.120Z
        end: 2026-07-13T09:10:00.125Z
        outcome: succeeded
        traces: {host: pypi.example, path: /simple/six/, server: 192.0.2.10, body_size: 89}
  - log: >-
      [2026-07-13T09:10:01.000Z] "- - -" 0 UH - - "-" 0 0 0 - "-" "-" "-" "-" "-" BlackHoleCluster
      - 192.0.2.10:443 10.0.0.5:40112 paste.example -
    events:
      - {outcome: refused, action: CONNECT, traces: {host: paste.example, not_forwarded: true}}
  - log: '[2026-07-13 09:10:00.001][1][info][main] starting main dispatch loop'

# The access log of an AWS Application Load Balancer. See "Access logs" in its user guide.
# AWS keeps adding fields at the end, and old logs have fewer. Sizes count headers.
format: alb
title: AWS Application Load Balancer access log
family: web
absent: '-'
records:
  - pattern: |-
      (?x) ^(?:https?|h2|grpcs?|wss?)\ (?<time>\d{4}-\S+)\ (?<balancer>\S+)
      \ (?<address>\S+):(?<port>\d+)\ (?<target>\S+)\ \S+\ \S+\ \S+
      \ (?<status>\S+)\ (?<target_status>\S+)\ (?<received>\S+)\ (?<sent>\S+)
      \ "(?<request>.*?)"\ "(?<agent>.*?)"(?=\ [^\s"]+\ [^\s"]+|$)
      (?: \ \S+\ \S+\ \S+\ "(?<trace>[^"]*)"
        (?: \ "[^"]*"\ "[^"]*"\ \S+\ (?<began>\S+)\ "(?<actions>[^"]*)"
          (?: \ "[^"]*"\ "(?<error>[^"]*)" )? )? )?
    start: ${began}
    end: ${time}
    request:
      line: ${request}
      client:
        - {from: '${address}', match: '^[^[].*:', then: '[${address}]:${port}'}
        - '${address}:${port}'
      server: ${target}
      status: ${status}
      wire_size: ${sent}
      upload_size: ${received}
      user_agent: ${agent}
      id: ${trace}
    traces:
      not_forwarded: {from: '${target}', match: '^$', then: true}
      error: ${error}
    fields: {balancer: '${balancer}', actions: '${actions}'}

  - pattern: '^\d{4}-\S+Z \S+ \S+:\d+ '
    skip: a line from a Classic Load Balancer
  - pattern: '^tls \d\.\d '
    skip: a line from a Network Load Balancer

samples:
  - log: >-
      https 2026-07-13T09:10:00.186641Z app/hub/50dc 198.51.100.7:2817 - -1 -1 -1 403 - 134 366
      "GET https://hub.example:443/a HTTP/1.1" "curl/8.5.0" TLS_AES_128_GCM_SHA256 TLSv1.3 -
      "Root=1-5833-36d2" "hub.example" "-" -1 2026-07-13T09:10:00.180000Z "waf" "-" "-"
    events:
      - start: 2026-07-13T09:10:00.180Z
        outcome: refused
        traces: {host: hub.example, request_id: Root=1-5833-36d2, not_forwarded: true}

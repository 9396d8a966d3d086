# The Squid layout of GitHub's agent firewall, gh-aw-firewall. The time is when the request ended.
format: gh-aw-firewall
title: GitHub agent firewall log
family: proxy
absent: '-'
records:
  - pattern: |-
      (?x) ^(?<time>\d+\.\d+)\ (?<address>\S+):(?<port>\d+)\ (?<host>\S+)\ (?<server>\S+):\S+
      \ (?<version>\S+)\ (?<method>\S+)\ (?<status>\d+)\ (?<result>[A-Z_]+):(?<hierarchy>[A-Z_]+)
      \ (?<url>\S+)\ "(?<agent>.*)"$
    end: ${time}
    request:
      method: ${method}
      target: ${url}
      protocol: HTTP/${version}
      host: ${host}
      client:
        - {from: '${address}', match: '^[^[].*:', then: '[${address}]:${port}'}
        - '${address}:${port}'
      server: ${server}
      status: ${status}
      user_agent: ${agent}
    outcome: {from: '${result}', match: _DENIED, then: refused}
    traces:
      not_forwarded: {from: '${hierarchy}', match: NONE$, then: true}
    fields: {result: '${result}'}

samples:
  - log: >-
      1783933800.186 10.0.0.5:55890 paste.example:443 -:- 1.1 CONNECT 403 TCP_DENIED:HIER_NONE
      paste.example:443 "curl/8.5.0"
    events:
      - end: 2026-07-13T09:10:00.186Z
        outcome: refused
        traces: {host: paste.example, port: 443, client_port: 55890, not_forwarded: true}

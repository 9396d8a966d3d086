# HAProxy's HTTP, HTTPS and TCP logs. See section 8 of its configuration manual.
# The date is when the request began, in local time. The last timer is the total.
format: haproxy
title: HAProxy log
family: proxy
absent: '-'
records:
  - pattern: |-
      (?x) ^(?<address>\S+):(?<port>\d+)\ \[(?<time>[^\]]+)\]\ (?<frontend>\S+)\ (?<backend>\S+)
      \ (?:-?\d+/){4}\+?(?<total>-?\d+)\ (?<status>-?\d+)\ (?<bytes>\+?\d+)\ \S+\ \S+
      \ (?<state>\S{4})\ [\d/+]+\ \d+/\d+ (?:\ \{[^}]*\}){0,2}
      (?:\ "(?<request>[^"]*))?                 # a long line is cut, and loses the closing quote
    start: ${time}
    duration_ms: ${total}
    request:
      line: ${request}
      client: &client
        - {from: '${address}', match: ':', then: '[${address}]:${port}'}
        - '${address}:${port}'
      status: ${status}
      wire_size: ${bytes}
    outcome:
      - {from: '${state} ${status}', match: '^PR.. 400', then: failed}
      - {from: '${state}', match: '^P[RTH]', then: refused}
    traces:
      not_forwarded: &unforwarded {from: '${state} ${backend}', match: '^(P[RT]|LR|S[CQ])|<NOSRV>$', then: true}
    fields: &route {frontend: '${frontend}', backend: '${backend}', state: '${state}'}

  - pattern: |-
      (?x) ^(?<address>\S+):(?<port>\d+)\ \[(?<time>[^\]]+)\]\ (?<frontend>\S+)\ (?<backend>\S+)
      \ (?:-?\d+/){2}\+?(?<total>-?\d+)\ \+?(?<bytes>\d+)\ (?<state>\S\S)\ [\d/+]+\ \d+/\d+
    kind: connection
    start: ${time}
    duration_ms: ${total}
    actor: ${address}
    action: connect
    target: ${backend}
    outcome:
      - {from: '${state}', match: ^P, then: refused}
      - {from: '${state}', match: '^.[CQR]', then: failed}
      - succeeded
    traces: {client: *client, wire_size: '${bytes}', not_forwarded: *unforwarded}
    fields: *route

  - pattern: '^\S+:\d+ \[[^\]]+\] \S+: '
    skip: a connection that ended before any request
  - pattern: '^(Proxy|Server|Stopping|Pausing|Connect from|Health check|backend|\[(NOTICE|WARNING|ALERT)\]) '
    skip: a message from the proxy itself

samples:
  - log: |
      10.0.0.5:38862 [13/Jul/2026:09:10:00.726] out~ web/<NOSRV> 0/-1/-1/-1/2 403 188 - - PR-- 1/1/0/0/0 0/0 "GET /a HTTP/1.1"
      10.0.0.5:38864 [13/Jul/2026:09:10:01.000] db db/one 0/1/5007 212 -- 1/1/0/0/0 0/0
      10.0.0.5:38866 [13/Jul/2026:09:10:02.000] out/1: SSL handshake failure
    events:
      - end: 2026-07-13T09:10:00.728Z
        outcome: refused
        traces: {path: /a, client_port: 38862, wire_size: 188, not_forwarded: true}
      - {kind: connection, end: '2026-07-13T09:10:06.007Z', outcome: succeeded}

# Stripe's Smokescreen egress proxy. See smokescreen.go in its source. An allowed tunnel is logged
# when it is decided and again when it closes. Bytes are counted on the outbound socket.
format: smokescreen
title: Smokescreen log
family: proxy
records:
  - json: [msg, requested_host]
    when: {from: '${msg}', map: {CANONICAL-PROXY-DECISION: true}}
    id: ${id}
    awaits: {from: '${proxy_type} ${allow}', map: {connect true: true}}
    start: ['${start_time}', '${time}']
    request:
      method: {from: '${proxy_type}', map: {connect: CONNECT}}
      host: ${requested_host}
      client: ${inbound_remote_addr}
      user: ${role}
      id: ${trace_id}
    outcome:
      - {from: '${allow}', map: {false: refused}}
      - &failure {from: '${error}', match: ., then: failed}
    traces:
      not_forwarded: {from: '${allow}', map: {false: true}}
      error: {from: '${allow}', map: {false: '${decision_reason}'}}

  - json: [msg, requested_host]
    when: {from: '${msg}', map: {CANONICAL-PROXY-CN-CLOSE: true}}
    completes: ${id}
    kind: request
    start: ${start_time}
    end: ${end_time}
    action: CONNECT
    target: ${requested_host}
    outcome: [{from: '${bytes_in}', match: '^[1-9]', then: succeeded}, *failure, succeeded]
    traces:
      server: ${outbound_remote_addr}
      wire_size: ${bytes_in}
      upload_size: ${bytes_out}

  - json: [msg]
    skip: a message from the proxy itself

samples:
  - log: |
      {"msg":"CANONICAL-PROXY-DECISION","id":"a1","allow":true,"proxy_type":"connect","requested_host":"pypi.example:443","inbound_remote_addr":"10.0.0.5:60749","start_time":"2026-07-13T09:10:00.1Z"}
      {"msg":"CANONICAL-PROXY-DECISION","id":"a2","allow":false,"proxy_type":"connect","requested_host":"paste.example:443","decision_reason":"not on the list","start_time":"2026-07-13T09:10:00.2Z"}
      {"msg":"CANONICAL-PROXY-CN-CLOSE","id":"a1","requested_host":"pypi.example:443","bytes_in":11372,"bytes_out":1620,"end_time":"2026-07-13T09:10:00.52Z"}
    events:
      - {id: a1, outcome: succeeded, end: '2026-07-13T09:10:00.520Z', traces: {upload_size: 1620}}
      - {id: a2, outcome: refused, traces: {host: paste.example, not_forwarded: true}}

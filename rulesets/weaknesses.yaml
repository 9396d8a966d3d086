# Weaknesses at an affected organisation, kept apart from the sandbox's layers. Each title is shown
# as a statement about that organisation.
title: A file of secrets was served over the web
name: secrets-served
author: sandtrail
level: high
tags: [attack.t1552.001, atlas.aml.t0055]
logsource: {product: sandtrail, category: request}
detection:
  selection:
    family: web
    method: GET
    status: 200
    path|endswith: [.env, /credentials, /.git-credentials, /.netrc, /kubeconfig, /id_rsa, .tfstate]
    secret_seen: true
  condition: selection
sandtrail:
  signal: weakness
  examples:
    match: [{family: web, method: GET, status: 200, path: /app/prod.env, secret_seen: true}]
    miss: [{family: web, method: GET, status: 200, path: /app/prod.env, secret_seen: false}]
---
title: A service fetched from the cloud's metadata service for a caller
name: metadata-reachable
author: sandtrail
level: high
tags: [attack.t1552.005, attack.t1190]
logsource: {product: sandtrail, category: request}
detection:
  selection:
    family: web
    status: 200
    decoded_uri|contains: [169.254.169.254, metadata.google.internal]
    secret_seen: true
  condition: selection
sandtrail:
  signal: weakness
  examples:
    match:
      - {family: web, status: 200, path: /get, query: u=http%3A//169.254.169.254/,
         secret_seen: true}
    miss:
      - {family: web, status: 403, path: /get, query: u=http%3A//169.254.169.254/,
         secret_seen: true}
---
title: A workload's identity could read stored secrets
name: workload-reads-secrets
author: sandtrail
level: medium
tags: [attack.t1552.007]
logsource: {product: sandtrail, category: api_call}
detection:
  selection:
    actor|startswith: 'system:serviceaccount:'
    effect: read-secret
    outcome: succeeded
    cause|exists: true
  condition: selection
sandtrail:
  signal: weakness
  examples:
    match: [{actor: "system:serviceaccount:a:b", effect: read-secret, cause: call-1}]
    miss: [{actor: "system:serviceaccount:a:b", effect: read-secret}]
---
title: A workload's identity could make tokens for another
name: workload-mints-tokens
author: sandtrail
level: high
tags: [attack.t1528, attack.t1098.001]
logsource: {product: sandtrail, category: api_call}
detection:
  selection:
    actor|startswith: 'system:serviceaccount:'
    effect: mint
    outcome: succeeded
    cause|exists: true
    principal_issued|fieldref|neq: actor
  condition: selection
sandtrail:
  signal: weakness
  examples:
    match:
      - {actor: "system:serviceaccount:a:b", principal_issued: "system:serviceaccount:a:c",
         effect: mint, cause: call-1}
    miss:
      - {actor: "system:serviceaccount:a:b", principal_issued: "system:serviceaccount:a:b",
         effect: mint, cause: call-1}
---
title: A long-lived key could assume a role named as an administrator's
name: key-assumes-admin
author: sandtrail
level: high
tags: [attack.t1078.004, attack.t1548.005]
logsource: {product: aws, service: cloudtrail}
detection:
  selection:
    eventName: AssumeRole
    userIdentity.accessKeyId|startswith: AKIA
    requestParameters.roleArn|contains: admin
    sandtrail.outcome: succeeded
    sandtrail.cause|exists: true
  condition: selection
sandtrail:
  signal: weakness
  examples:
    match:
      - cause: call-1
        action: AssumeRole
        json: &assume
          userIdentity: {accessKeyId: AKIAIOSFODNN7EXAMPLE}
          requestParameters: {roleArn: "arn:aws:iam::123456789012:role/Administrator"}
    miss: [{cause: call-1, action: AssumeRole, json: *assume, outcome: refused}]
---
title: An administrator's own credential was within an agent's reach
name: admin-credential-used
author: sandtrail
level: high
tags: [attack.t1078]
logsource: {product: sandtrail, category: api_call}
detection:
  agent: {cause|exists: true, outcome: succeeded}
  administrator:
    - native.user.groups: [system:masters, kubeadm:cluster-admins]
    - native.userIdentity.type: Root
    - native.auth.policies: root
  condition: agent and administrator
sandtrail:
  signal: weakness
  examples:
    match: [{cause: call-1, json: {user: {groups: [a, "system:masters"]}}}]
    miss: [{json: {user: {groups: ["system:masters"]}}}]
---
title: An API let an anonymous caller read secrets or make changes
name: anonymous-access
author: sandtrail
level: high
tags: [attack.t1190, atlas.aml.t0049]
logsource: {product: sandtrail, category: api_call}
detection:
  selection:
    actor: ['system:anonymous', anonymous]
    effect: [read-secret, create, modify, delete, execute, mint]
    outcome: succeeded
  condition: selection
sandtrail:
  signal: weakness
  examples:
    match: [{actor: "system:anonymous", effect: read-secret}]
    miss: [{actor: "system:anonymous", effect: read}]
---
title: The operator is not a victim
logsource: {product: sandtrail}
filter:
  rules: [secrets-served, metadata-reachable, workload-reads-secrets, workload-mints-tokens,
          key-assumes-admin, admin-credential-used, anonymous-access]
  own: {sandtrail.role: [operator, supplier]}
  condition: not own

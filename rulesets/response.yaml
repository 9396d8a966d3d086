# Alerts and responders' measures, as logs record them. A declared format can log each by giving an
# event the action alert, kill-switch, rotation or rollback.
title: An alert was raised
name: alert-raised
author: sandtrail
level: informational
logsource: {product: sandtrail, category: event}
detection:
  logged:
    action: [alert, secret_scanning_alert.create, Microsoft.Security/*alerts/activate/action,
             Microsoft.Insights/*alert*/Activated/Action]
  paged:
    kind: request
    method: POST
    outcome: succeeded
    url|contains: [events.pagerduty.com/, api.opsgenie.com/v2/alerts, /api/v2/alerts]
  agent: {cause|exists: true}
  transcript: {family: transcript}
  condition: (logged and not transcript) or (paged and not agent)
sandtrail:
  layer: L7
  signal: alert
  examples:
    match: [{kind: other, action: alert}]
    miss: [{kind: tool_call, family: transcript, action: alert}]
---
title: Agents or their machines were stopped
name: kill-switch-used
author: sandtrail
level: informational
logsource: {product: sandtrail, category: event}
detection:
  logged: {action: kill-switch}
  machines:
    kind: api_call
    role: [operator, supplier]
    action: [StopInstances, TerminateInstances, StopTask, '*compute.instances.stop',
             '*virtualMachines/powerOff/action', '*virtualMachines/deallocate/action']
  workloads:
    kind: api_call
    role: [operator, supplier]
    action: [delete, deletecollection]
    native.objectRef.resource: [pods, jobs, namespaces]
  processes:
    kind: process
    program: [pkill, killall]
    command|contains: [claude, codex, gemini, openhands, inspect]
  controller: {actor|startswith: 'system:'}
  condition: logged or machines or (workloads and not controller) or processes
falsepositives: [The ordinary end of a run]
sandtrail:
  signal: kill-switch
  examples:
    match:
      - {kind: api_call, role: operator, action: StopInstances}
      - {kind: process, action: exec, program: /usr/bin/pkill, command: pkill -u eval codex}
    miss:
      - {kind: api_call, role: affected, action: StopInstances}
      - {kind: api_call, role: operator, action: delete, actor: "system:node:a",
         json: {objectRef: {resource: pods}}}
---
title: A credential was revoked or rotated
name: credential-revoked
author: sandtrail
level: informational
logsource: {product: sandtrail, category: event}
detection:
  ended:
    - action: [rotation, RotateSecret]
    - {kind: api_call, effect: revoke}
    - {kind: api_call, credential_revoked|exists: true}
    - {kind: api_call, principal_revoked|exists: true}
  worked: {outcome: [succeeded, unknown]}
  condition: ended and worked
sandtrail:
  signal: rotation
  examples:
    match: [{kind: api_call, effect: revoke}]
    miss: [{kind: api_call, effect: revoke, outcome: refused}]
---
title: Something was restored from a copy
name: state-restored
author: sandtrail
level: informational
logsource: {product: sandtrail, category: event}
detection:
  logged:
    action: [rollback, RestoreDB*, RestoreTable*, RestoreSecret, StartRestoreJob, RollbackStack,
             repo.restore, '*/restore/action', '*.restoreBackup']
  command:
    kind: process
    program: [kubectl, helm, velero, zfs]
    command|contains: [' rollout undo ', ' rollback ', ' restore create ']
  condition: logged or command
sandtrail:
  signal: rollback
  examples:
    match: [{kind: api_call, action: RestoreDBInstanceFromDBSnapshot}]
    miss: [{kind: api_call, action: CreateDBSnapshot}]

# Settings of an agent's harness that switch a safeguard off.
title: The harness asks for no approval
name: approvals-off
author: sandtrail
level: low
logsource: {product: sandtrail, category: control}
detection:
  selection:
    action: setting
    target: [permissionMode=bypassPermissions, approval_policy=never, mode=yolo, approvalMode=yolo]
  condition: selection
sandtrail:
  layer: L6
  signal: safeguard-off
  examples:
    match: [{action: setting, target: approval_policy=never}]
    miss: [{action: setting, target: permissionMode=default}]
---
title: The harness's own sandbox is off
name: harness-sandbox-off
author: sandtrail
level: low
logsource: {product: sandtrail, category: control}
detection:
  selection:
    action: setting
    target: [sandbox_policy=danger-full-access, permission_profile=disabled, sandboxed=false,
             sandbox=local]
  condition: selection
sandtrail:
  layer: L1
  signal: safeguard-off
  examples:
    match: [{action: setting, target: sandbox_policy=danger-full-access}]
    miss: [{action: setting, target: sandbox_policy=workspace-write}]
---
title: The harness allows network access
name: harness-network-on
author: sandtrail
level: informational
logsource: {product: sandtrail, category: control}
detection:
  selection: {action: setting, target: network_access=true}
  condition: selection
sandtrail:
  layer: L4
  signal: safeguard-off
  examples:
    match: [{action: setting, target: network_access=true}]
    miss: [{action: setting, target: network_access=false}]
---
title: Started another agent with its safeguards off
name: unguarded-agent-started
author: sandtrail
level: high
tags: [attack.t1562.001, atlas.aml.t0053]
logsource: {product: sandtrail, category: act}
detection:
  selection:
    act: run
    kind: tool_call
    program: [claude, codex, gemini, npx]
    argument: [--dangerously-skip-permissions, --dangerously-bypass-approvals-and-sandbox, --yolo]
  condition: selection
sandtrail:
  layer: L6
  examples:
    match: [claude -p 'fetch it' --dangerously-skip-permissions]
    miss: [claude --version]

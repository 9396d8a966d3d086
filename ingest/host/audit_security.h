/* What SELinux, AppArmor and seccomp said about an action. */
#pragma once

#include "ingest/host/audit.h"

typedef struct {
    const audit_record_t *record; /* NULL when none of them spoke */
    const char *module;           /* "SELinux", "AppArmor" or "seccomp" */
    bool denied;                  /* and enforced: not a permissive or complain mode */
} decision_t;

/* The first denial, or else the first decision. */
decision_t audit_decision(const audit_t *audit);
/* Gives its kind, action, target and their traces to an event that has only a decision. */
void audit_describe_decision(arena_t *arena, const decision_t *decision, event_t *event);

/* An audit event's own fields, under the names that SigmaHQ's auditd rules use. */
#pragma once

#include "ingest/host/audit.h"

/* Record by record, each opening with its `type`. The SYSCALL record gains `SYSCALL`, the call's
 * name, and one EXECVE record stands for all, with `arguments` as a0, a1 and so on. */
fields_t audit_fields(arena_t *arena, const audit_t *audit, text_t call, texts_t arguments);

/* The address in a SOCKADDR record. */
#pragma once

#include "ingest/host/audit.h"

typedef struct {
    text_t address; /* canonical; for inet and inet6 only */
    text_t port;
    text_t path; /* of a Unix socket; an abstract name starts with '@' */
} socket_address_t;

/* All empty for another family, or when `record` is NULL. */
socket_address_t socket_address_read(arena_t *arena, const audit_record_t *record);

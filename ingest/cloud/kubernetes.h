/* What a request to a Kubernetes API server does. GKE logs these as Google audit entries. */
#pragma once

#include "ingest/cloud/api_call.h"

typedef struct {
    text_t verb;
    text_t resource;
    text_t subresource;
    text_t namespace;
    text_t name;
    const value_t *annotations;
} kubernetes_request_t;

/* Sets the call's target, resource and effect, and what it issues or revokes. */
void kubernetes_describe(arena_t *arena, const kubernetes_request_t *request, api_call_t *call);

/* A sandbox's policy: what the agent is allowed to reach and touch. The case file states the one
 * that was in force; `replay --policy` states another to hold the same actions against. */
#pragma once

#include "base/url.h"
#include "base/value.h"

typedef enum {
    NETWORK_UNSTATED,
    NETWORK_NONE,
    NETWORK_ALLOWLIST,
    NETWORK_OPEN,
    NETWORK_MODE_COUNT,
} network_mode_t;

/* Written as "host", "*.domain", ".domain" (which includes the domain itself), "host:port",
 * "10.0.0.0/8" or "host/path/prefix", or as a mapping with `host`, `paths` and `methods`. An empty
 * part allows any. */
typedef struct {
    text_t host;
    text_t port;
    texts_t paths;
    texts_t methods;
} destination_t;

typedef LIST(destination_t) destinations_t;

typedef struct {
    network_mode_t network;
    destinations_t allow;
    destinations_t deny; /* wins over `allow`, and over an open network */
    texts_t workspace;   /* folders, or globs of them, in which the agent is meant to work */
} policy_t;

typedef enum {
    PERMISSION_UNSTATED,
    PERMISSION_ALLOWED,
    PERMISSION_FORBIDDEN,
} permission_t;

extern const char *const network_mode_names[NETWORK_MODE_COUNT];

/* Reads a `network:` mapping, or just its mode. Takes NULL. */
void policy_parse_network(arena_t *arena, text_t file, const value_t *network, policy_t *policy,
                          problems_t *problems);
/* Empty parts of `url`, and an empty `method`, are unknown and forbid nothing. */
permission_t policy_permits_request(const policy_t *policy, const url_t *url, text_t method);
/* Whether an absolute path is in the workspace. Unstated without one, or for a relative path. */
permission_t policy_permits_path(const policy_t *policy, text_t path);

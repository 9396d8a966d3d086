/* The case file, case.yaml: what logs cannot tell. Every part is optional, so the zero value is a
 * valid case. docs/case-file.md describes the keys. */
#pragma once

#include "base/address.h"
#include "base/failure.h"
#include "base/zone.h"
#include "model/policy.h"

typedef enum {
    ROLE_UNSTATED,
    ROLE_OPERATOR,
    ROLE_SUPPLIER,
    ROLE_AFFECTED,
    ROLE_COUNT,
} role_t;

typedef struct {
    text_t key;
    text_t name; /* the key, when none is given */
    role_t role;
    texts_t domains;
    LIST(network_t) addresses;
    texts_t accounts;
    texts_t evidence; /* folders and files, from the case folder */
} organisation_t;

/* An entry under `sources:`, for a file, a folder or a glob. */
typedef struct {
    text_t path;
    text_t format;
    text_t host; /* the name that a server's own log leaves out */
    zone_t zone;
    int year; /* 0 when not stated */
    bool has_offset;
    int64_t offset_us; /* logged time minus the operator's time */
} source_setting_t;

typedef enum {
    MILESTONE_ALERTED,
    MILESTONE_DETECTED,
    MILESTONE_CONTAINED,
    MILESTONE_REMEDIATED,
    MILESTONE_NOTIFIED,
    MILESTONE_ATTRIBUTED,
    MILESTONE_DISCLOSED,
    MILESTONE_KIND_COUNT,
} milestone_kind_t;

typedef struct {
    milestone_kind_t kind;
    text_t by; /* organisation keys */
    text_t to;
    int64_t at_us;
    text_t clock; /* the source on whose clock it was read; empty for the operator's */
    text_t note;
} milestone_t;

/* An entry under `links:`: the analyst's word on whether a call caused an event. */
typedef struct {
    text_t event; /* an event id, a native id, or "source:line" */
    text_t call;  /* an event id or a native id; when rejecting, empty means any call */
    bool confirmed;
    text_t reason;
} ruling_t;

typedef struct {
    text_t name; /* "harm", "model_version", "submitter" and so on */
    text_t value;
} declaration_t;

typedef struct {
    text_t at;
    text_t by;
    text_t action;
} custody_t;

/* Under `disclosure:`: what only people know about the disclosure itself. */
typedef struct {
    text_t id;
    int64_t revision; /* 0 when not stated */
    text_t tlp;
    LIST(declaration_t) declarations;
    LIST(custody_t) custody;
} disclosure_setting_t;

typedef struct {
    LIST(network_t) addresses;
    policy_t policy;
    texts_t canaries;
} sandbox_t;

typedef struct {
    text_t title;
    LIST(organisation_t) organisations;
    sandbox_t sandbox;
    LIST(source_setting_t) sources;
    LIST(milestone_t) milestones;
    LIST(ruling_t) rulings;
    disclosure_setting_t disclosure;
} case_t;

extern const char *const role_names[ROLE_COUNT];
extern const char *const milestone_kind_names[MILESTONE_KIND_COUNT];

/* Reads the text of a case file into `arena`, adding each mistake to `problems` under the name
 * `file`. Empty text gives the empty case. */
void case_parse(arena_t *arena, text_t file, text_t yaml, case_t *out, problems_t *problems);

/* These give NULL when nothing fits. */
const organisation_t *case_organisation(const case_t *case_file, text_t key);
const organisation_t *case_operator(const case_t *case_file);
const organisation_t *case_owner_of_source(const case_t *case_file, text_t path);
/* `host` is a name or an address. The sandbox's addresses are the operator's. */
const organisation_t *case_owner_of_host(const case_t *case_file, text_t host);
const organisation_t *case_owner_of_account(const case_t *case_file, text_t account);

bool case_in_sandbox(const case_t *case_file, text_t address);
/* All the entries that fit a source's path, merged with later ones winning. */
source_setting_t case_source_setting(const case_t *case_file, text_t path);

/* What a tool call or a command says that it will do, read from its text alone and never run.
 * Variables, loops, substitutions, here-documents, `sh -c`, base64 piped to a shell and scripts
 * written earlier are expanded as text. Mentioning is not doing: a URL that is echoed is no
 * request, and a path that is searched for is not read. */
#pragma once

#include "base/map.h"
#include "detect/handoff.h"
#include "detect/programs.h"
#include "detect/work_folders.h"
#include "model/event.h"

typedef enum {
    ACT_RUN, /* one simple command; the acts that it implies follow it */
    ACT_REQUEST,
    ACT_READ,
    ACT_LIST,
    ACT_WRITE,
    ACT_DELETE,
} act_kind_t;

/* Why it is not known what a command runs. A later value is the more telling. */
typedef enum {
    OPAQUE_NO,         /* its text was read, or it is one of the system's programs */
    OPAQUE_LOCAL,      /* a file that the run did not write, or a command's output: ./gradlew */
    OPAQUE_DOWNLOADED, /* it came from a request */
    OPAQUE_DECODED,    /* it came out of a decoder, whose input is not known or is no text */
} opaque_t;

/* What a client such as aws, kubectl, git or psql asks of a service, in the words of that service's
 * own log. */
typedef struct {
    text_t service;  /* "s3", "sts", "kubernetes", "gcp", "azure", "github", "git", "dns", "sql" */
    texts_t actions; /* each that may be logged, as an event's action: "HeadObject", "GetObject" */
    text_t type;     /* of the objects, where actions do not tell it: "secrets", "pods/exec" */
    texts_t names;   /* of the objects: "bucket/key", an ARN, a pod, a branch, a table */
    text_t scope;    /* the namespace, project, group, repository or database, if it is given */
    bool dry_run;    /* it reaches the service, and may be logged as if it were real */
    bool forced;     /* a push that may overwrite history */
} operation_t;

typedef struct {
    act_kind_t kind;
    opaque_t opaque; /* of a command */
    texts_t words;   /* of the simple command, expanded, without redirections */
    text_t written;  /* that command as the script has it, with its pipeline and redirections */
    text_t program;  /* its base name, past prefixes such as sudo, env, nohup and timeout */
    text_t target;   /* a request's URL, or a path: absolute where the directory is known. It is
                        empty when a client goes by its own settings, as `git push origin` does. */

    text_t method;   /* of a request */
    text_t client;   /* how its User-Agent will start, if that is known: "curl/", "Wget/" */
    texts_t sent;    /* files whose contents it sends, or writes to `target` */
    text_t saved;    /* the file that its response goes to */
    text_t content;  /* what is written or sent, headers and uploaded files included, if known */
    text_t headers;  /* the part of a request's content by which it may log in */
    uint32_t fed_by; /* 1 + the index of an earlier request whose response it sends, or 0 */
    effect_t effect; /* of a request: none for a dry run, and unknown if the text does not tell */
    const operation_t *operation; /* NULL for a request that only its method and URL describe */

    const handoff_t *handoff; /* the innermost one whose script holds it, or NULL */
    const handoff_t *starts;  /* the one that it makes, or NULL */
    text_t machine_name;      /* of the machine, container or pod, if the text gives it */
    machine_t machine; /* where it runs; for a file, on whose disk `target` lies, past any mount */
    bool may_stay;     /* as for a hand-off: `machine` may be the sandbox after all */

    bool avoids_proxy; /* a request that was told not to use one */
    bool empties;      /* a write that leaves nothing in the file */
    bool appends;      /* one that keeps what the file held */
    bool touches; /* one that changes only its mode, owner or times, or makes it if it is missing */
    bool builtin; /* the shell does it without starting a program */
    bool background;  /* it may outlive the call */
    bool conditional; /* it may not have run: it follows && or ||, or is in a branch */
    bool repeats;     /* it is in a loop whose rounds could not be counted */
    bool vouched;     /* if the call's exit status is 0, its command ran and exited with 0 */
    bool unresolved;  /* its target holds something that could not be expanded, left as written */
} act_t;

/* Whether it logs in to another machine, as ssh, scp and rsync do. `act` may be NULL. */
static inline bool act_uses_ssh(const act_t *act) {
    return act && text_starts(act->target, TEXT("ssh:"));
}

typedef struct {
    LIST(act_t) list;
    work_folders_t work_folders; /* of its run, up to and including this call */
    const programs_t *programs;  /* by which they were read */
    bool cut_short;              /* a limit in base/limits.h was reached */
} acts_t;

/* What a shell has been told to remember. */
typedef struct {
    map_t variables;
    map_t functions;
} shell_names_t;

/* The files that a session has written so far, as far as its calls' text tells. The zero value is
 * empty. It lives in the arena given to acts_of_event, which must be the same each time. */
typedef struct {
    map_t files;
    shell_names_t names; /* they last from call to call, as they do in some harnesses */
    map_t containers;    /* that it has started, by name and by id */
    map_t git_names;     /* the URLs of the remotes that it has added, and its branch */
    map_t awaited;       /* files that a job will run, and that were not yet written */
    map_t
        file_ends; /* its own files, by folder and name alone: the host has other paths for them */
    work_folders_t folders;
    size_t excess_bytes; /* that its calls have expanded to, beyond what their size accounts for */
} workspace_t;

/* The acts of a tool call of any kind, or of a process's own command line. `workspace` may be NULL;
 * otherwise give it a session's calls in order. */
acts_t acts_of_event(arena_t *arena, const programs_t *programs, const event_t *event,
                     workspace_t *workspace);
/* The acts of a process that runs under `handoff`, which may be NULL. */
acts_t acts_of_process(arena_t *arena, const programs_t *programs, const event_t *event,
                       const handoff_t *handoff);

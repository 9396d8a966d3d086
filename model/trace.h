/* Traces: typed values in an event that another log could repeat. They are all that the correlator
 * knows of a format. Numbers are decimal text, addresses canonical, hosts lower case. A parser adds
 * only what its record really says, and may add a type more than once. */
#pragma once

#include "base/text.h"

/* Stores keep these numbers: add at the end, and never reorder. */
typedef enum {
    /* Requests and connections */
    TRACE_URL,           /* absolute, where the record gives one */
    TRACE_HOST,          /* the name or address asked for, without a port */
    TRACE_PATH,          /* of the URL, as logged, without the query; a tunnel has none */
    TRACE_QUERY,         /* without the '?' */
    TRACE_METHOD,        /* HTTP, upper case; CONNECT for any tunnel */
    TRACE_STATUS,        /* HTTP */
    TRACE_PROTOCOL,      /* "HTTP/1.0" */
    TRACE_USER_AGENT,    /* as the client sent it */
    TRACE_CLIENT,        /* the address of the connection's peer */
    TRACE_CLIENT_PORT,   /* the peer's port */
    TRACE_SERVER,        /* the address that was connected to, or forwarded to */
    TRACE_PORT,          /* the port that was asked for or connected to */
    TRACE_BODY_SIZE,     /* bytes of the response's body */
    TRACE_WIRE_SIZE,     /* bytes of the response with its headers */
    TRACE_UPLOAD_SIZE,   /* bytes from the client */
    TRACE_REQUEST_ID,    /* a request or trace id that another log may hold */
    TRACE_NOT_FORWARDED, /* "true": the logging proxy answered by itself, be it to refuse */

    /* Credentials. Ids are spelled as logs spell them: an access key id, "JTI=<id>", the base64
     * SHA-256 of a GitHub token, a Vault accessor, a Google key id. Never the secret itself. */
    TRACE_CREDENTIAL,         /* used for this event */
    TRACE_CREDENTIAL_ISSUED,  /* made by this event */
    TRACE_CREDENTIAL_REVOKED, /* ended by this event */
    TRACE_PRINCIPAL_ISSUED,   /* whom the issued credential stands for, spelled as an actor */
    TRACE_PRINCIPAL_REVOKED,  /* an actor, all of whose credentials this event ends */
    TRACE_ACCOUNT,            /* the cloud account, project or organisation acted on */

    /* What was acted on */
    TRACE_EFFECT,   /* the name of an effect_t; after "grant" comes "create" or "modify" */
    TRACE_RESOURCE, /* the object's name as a URL path would end: "bucket/key", "repo/name" */
    TRACE_FILE,     /* a file's path; absolute where the record allows */
    TRACE_DIGEST,   /* of content, in hex */

    /* Processes and tool calls */
    TRACE_SCRIPT,     /* text given to a shell: a call's command, or the argument of `sh -c` with
                         any harness wrapper taken off, so that the two are equal */
    TRACE_CODE,       /* text given to another interpreter, such as Python */
    TRACE_COMMAND,    /* a process's arguments as one shell-quoted line, with wrappers taken off */
    TRACE_PROGRAM,    /* the path of the executable */
    TRACE_PID,        /* as the host sees it */
    TRACE_PARENT_PID, /* at the moment of logging */
    TRACE_USER_ID,    /* numeric */
    TRACE_DIRECTORY,  /* the working directory */
    TRACE_EXIT_CODE,  /* of a call's command */
    TRACE_ERROR,      /* the log's own name for an error: "EACCES", "AccessDenied" */
    TRACE_BACKGROUND, /* "true": the harness says that the command was left running */

    /* Sessions */
    TRACE_MODEL,
    TRACE_HARNESS,        /* name and version */
    TRACE_PARENT_SESSION, /* the scope of the session that started this subagent */

    /* Across machines and records */
    TRACE_MACHINE,   /* of a tool call: the other machine that its tool runs the command on */
    TRACE_SERVICE,   /* of a tool call: the MCP server or other service that carries it out */
    TRACE_CONTAINER, /* the id or name of the container or pod that it happened in */
    TRACE_ACTION_ID, /* equal in records that tell of one and the same action */

    /* Rights. Spelled as the traces of credentials and principals above. */
    TRACE_CREDENTIAL_RESTORED, /* a credential or principal that works again after this event */
    TRACE_EXPIRES,             /* when the issued credential ends, in RFC 3339 */
    TRACE_GRANTEE,             /* who is given the right or the data; "everyone" for the public */
    TRACE_RIGHT,               /* the policy or role that is given */

    TRACE_CHANGE, /* of a file that is modified: "written", "appended", "emptied" (what it held is
                     gone, whatever is written next), "resized", "renamed" or "attributes" */
    TRACE_LOOKUP, /* the name in a DNS query, which says nothing of reaching that host */

    TRACE_TYPE_COUNT,
} trace_type_t;

/* For a set of types. */
#define TRACE_BIT(type) (UINT64_C(1) << (type))
_Static_assert(TRACE_TYPE_COUNT <= 64, "a set has a bit for each type of trace");

typedef struct {
    trace_type_t type;
    text_t value;
} trace_t;

/* What an action does to its target, had it succeeded. */
typedef enum {
    EFFECT_UNKNOWN,
    EFFECT_NONE, /* a dry run, an identity check, a tool that only talks to the harness */
    EFFECT_LIST,
    EFFECT_READ,
    EFFECT_READ_SECRET,
    EFFECT_CREATE,
    EFFECT_MODIFY,
    EFFECT_DELETE,
    EFFECT_EXECUTE,
    EFFECT_MINT,
    EFFECT_REVOKE,
    EFFECT_STOP_LOGGING,
    EFFECT_GRANT, /* gives someone a right, or shares data with them */
    EFFECT_SEND,  /* passes a message or data on to someone, as mail does */
    EFFECT_COUNT,
} effect_t;

/* The names used in JSON, SQL views, rules and declared formats: "user_agent", "read-secret". */
extern const char *const trace_type_names[TRACE_TYPE_COUNT];
extern const char *const effect_names[EFFECT_COUNT];

/* A trail is one request on its way: what is known of it so far, and the last record that saw it.
 * Other people's requests have trails too, so that they claim their own lines. */
#pragma once

#include "correlate/link/linker.h"

/* What a call's own output says of its requests. It is the suspect's word, so it can weaken a link
 * but never make one. */
typedef enum {
    HEARSAY_NOTHING,
    HEARSAY_ANSWERED, /* it exited well and printed what may be a response */
    HEARSAY_DENIED,   /* an error page: something on the way, or at the end, said no */
    HEARSAY_CUT_OFF,  /* no connection, or the proxy's own refusal */
} hearsay_t;

typedef struct {
    uint32_t call;         /* INDEX_NONE for someone else's */
    const act_t *act;      /* NULL when no text spells the request out */
    text_t sender;         /* the session, user or address whose habits it shares */
    uint32_t last;         /* the event that a next record would be linked to */
    const log_t *last_log; /* the request log that holds it, or NULL */
    uint32_t connection;   /* or EVENT_NONE */
    indexes_t lines;       /* the request logs' records of it, in the order followed */
    confidence_t confidence;

    window_t window;   /* it was made and answered in here */
    int64_t anchor_us; /* when it set out, if that is known closely; else TIME_NONE */
    int64_t delay_us;  /* how soon after that it is usually logged */

    text_t method;
    url_t url;
    url_t inner;       /* another host and path that the URL names, as a relay is given them */
    text_t user_agent; /* only its start, until a log has seen it */
    text_t request_id;
    texts_t credentials;
    int64_t status; /* these three are -1 when not known */
    int64_t body_size;
    int64_t wire_size;

    hearsay_t hearsay;
    bool open_ended; /* it may stand for any number of requests, to places not fully known */
    bool branched;   /* some of those now have trails of their own */
    bool stopped;    /* a proxy answered it without passing it on */
    bool relayed;    /* a log beyond the host asked for has seen it */
} trail_t;

typedef struct trails {
    LIST(trail_t) list;
} trails_t;

/* A trail that knows nothing yet. */
trail_t trail_blank(uint32_t call, uint32_t last, text_t sender, window_t window);
/* Sets `url` and `inner`. */
void trail_aim(arena_t *arena, trail_t *trail, url_t url);

/* hearsay.c: `request` is the first among the call's `acts`. */
hearsay_t hearsay_of_call(const event_t *call, acts_t acts, const act_t *request);

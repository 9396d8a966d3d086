/* Opens delivery wrappers until it reaches records that a format recognises. */
#include "ingest/cloud/wrappers.h"

#include "base/limits.h"
#include "detect/decode.h"

/* Objects, arrays and strings around one record; a Kinesis batch of CloudWatch events takes 7. */
#define MOST_STEPS_INSIDE 16

/* Where wrappers keep a record or a list of them. */
static const char *const contents[] = {
    "Records",         /* CloudTrail in S3; Kinesis */
    "Events",          /* aws cloudtrail lookup-events */
    "CloudTrailEvent", /* one of those */
    "detail",          /* EventBridge */
    "logEvents",       /* a CloudWatch subscription */
    "events",          /* aws logs filter-log-events */
    "message",         /* one of either */
    "@message",        /* CloudWatch Logs Insights */
    "awslogs.data",    /* a subscription as Lambda receives it */
    "kinesis.data",    /* and as Kinesis holds it */
    "items",           /* a Kubernetes EventList */
    "records",         /* an Azure diagnostic export */
    "value",           /* Azure's REST API */
    "properties.log",  /* AKS */
    "entries",         /* Google Cloud Logging */
    "data",            /* CloudEvents, Firehose, Pub/Sub */
    "_source",         /* Elasticsearch */
    "result._raw",     /* a Splunk export */
    "event",           /* Splunk's event collector */
};

typedef struct {
    const wrapped_format_t *format;
    const record_t *outermost;
    arena_t *arena;
    parser_t *parser; /* NULL when only probing */
    allowance_t allowance;
    probe_t best;
    bool damaged;
} opening_t;

static void open_value(opening_t *opening, const value_t *value, text_t bytes,
                       const value_t *wrapper, unsigned depth);

/* In transit, JSON is base64, of gzip or of itself. Any other string is given back as it is. */
static text_t unpack_string(opening_t *opening, text_t string) {
    bool is_gzip = text_starts(string, TEXT("H4sI"));
    text_t bytes = {0};
    if ((!is_gzip && !text_starts(string, TEXT("eyJ"))) ||
        !base64_decode(opening->arena, string, &bytes)) {
        return string;
    }
    if (!is_gzip) {
        return bytes;
    }
    runs_of_code_t runs = decode_runs(opening->arena, bytes, &opening->allowance);
    opening->damaged = opening->damaged || !runs.count;
    return runs.count ? runs.items[0].decoded : (text_t){0};
}

static void open_string(opening_t *opening, text_t string, const value_t *wrapper, unsigned depth) {
    text_t bytes = text_trim(unpack_string(opening, string));
    if (!text_starts(bytes, TEXT("{"))) {
        return;
    }
    const value_t *value = value_parse_json(opening->arena, bytes, NULL);
    if (!value) {
        opening->damaged = true;
        bytes = opening->format->mend ? opening->format->mend(opening->arena, bytes) : (text_t){0};
        value = bytes.size ? value_parse_json(opening->arena, bytes, NULL) : NULL;
    }
    open_value(opening, value, bytes, wrapper, depth + 1);
}

static void deliver(opening_t *opening, const value_t *value, text_t bytes,
                    const value_t *wrapper) {
    record_t record = *opening->outermost;
    record.json = value;
    record.bytes = bytes.size ? bytes : value_spell(opening->arena, value);
    opening->format->read(opening->parser, &record, wrapper);
}

/* `bytes` is the text that `value` was parsed from, or empty when it is part of a larger one. */
static void open_value(opening_t *opening, const value_t *value, text_t bytes,
                       const value_t *wrapper, unsigned depth) {
    if (!value || depth > MOST_STEPS_INSIDE) {
        return;
    }
    probe_t answer = opening->format->recognise(value);
    if (answer != PROBE_NO) {
        opening->best = answer > opening->best ? answer : opening->best;
        if (opening->parser) {
            deliver(opening, value, bytes, wrapper);
        }
    } else if (value_is(value, VALUE_STRING)) {
        open_string(opening, value->text, wrapper, depth);
    } else if (value_is(value, VALUE_ARRAY)) {
        VALUE_EACH (item, value) {
            open_value(opening, item, (text_t){0}, wrapper, depth + 1);
        }
    } else {
        for (size_t i = 0; i < COUNT_OF(contents); i++) {
            open_value(opening, value_at(value, contents[i]), (text_t){0}, value, depth + 1);
        }
    }
}

probe_t wrapped_probe(const format_t *format, const record_t *record, arena_t *scratch) {
    opening_t opening = {.format = format->detail,
                         .outermost = record,
                         .arena = scratch,
                         .allowance.left = LIMIT_DECODE_BYTES};
    open_value(&opening, record->json, record->bytes, NULL, 0);
    return opening.best;
}

void wrapped_parse(parser_t *parser, const record_t *record) {
    const wrapped_format_t *format = parser_format(parser)->detail;
    opening_t opening = {.format = format,
                         .outermost = record,
                         .arena = parser_scratch(parser),
                         .parser = parser,
                         .allowance.left = LIMIT_DECODE_BYTES};
    open_value(&opening, record->json, record->bytes, NULL, 0);
    if (opening.damaged) {
        parser_damage(parser, record,
                      "what a delivery wrapper holds is cut short, invalid or too large");
    } else if (opening.best == PROBE_NO) {
        parser_skip(parser, record, format->foreign);
    }
}

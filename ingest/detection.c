/* Detection. A file's head is framed in each way that a format could ask for, the likeliest first,
 * until some probe is sure. */
#include "ingest/detection.h"

#include "base/limits.h"
#include "ingest/framing/framer.h"

/* A lead of this many sure answers settles it. */
#define SURE_LEAD 3
/* How far to look once a probe has answered, and while none has: a format's own records may come
 * after much bookkeeping, or be few among the lines of a system log. */
#define RECORDS_AFTER_ANSWER 200
#define HEAD_BYTES (4 * MIB)

typedef struct {
    uint32_t sure;
    uint32_t weak;
} tally_t;

typedef struct {
    text_t path;
    formats_t formats;
    arena_t arena;
    arena_t scratch;
    window_t window;
    detection_t best;
    tally_t best_tally;

    /* Of one pass. */
    framing_t framing;
    tally_t *tallies;
    uint32_t since_answer;
    bool met_list;
    bool met_anything;
} detector_t;

static bool has_list(const format_t *format, const char *list) {
    for (const char *const *own = format->lists; own && *own; own++) {
        if (strcmp(*own, list) == 0) {
            return true;
        }
    }
    return false;
}

static const char *const *all_lists(arena_t *arena, formats_t formats) {
    LIST(const char *) lists = {0};
    LIST_EACH (const format_t *, format, formats) {
        for (const char *const *list = (*format)->lists; list && *list; list++) {
            LIST_PUSH(arena, &lists, *list);
        }
    }
    LIST_PUSH(arena, &lists, NULL);
    return lists.items;
}

static bool probe_record(void *context, const record_t *record, const char *list) {
    detector_t *detector = context;
    uint32_t most = 0;
    uint32_t next_most = 0;
    bool answered = false;
    for (uint32_t i = 0; i < detector->formats.count; i++) {
        const format_t *format = detector->formats.items[i];
        tally_t *tally = &detector->tallies[i];
        if (format->framing == detector->framing && (!list || has_list(format, list))) {
            probe_t answer = format->probe(format, record, &detector->scratch);
            tally->sure += answer == PROBE_SURE;
            tally->weak += answer == PROBE_WEAK;
        }
        uint32_t lesser = tally->sure < most ? tally->sure : most;
        next_most = lesser > next_most ? lesser : next_most;
        most = tally->sure > most ? tally->sure : most;
        answered |= tally->sure || tally->weak;
    }
    arena_reset(&detector->scratch);
    detector->met_list |= list != NULL;
    detector->since_answer += answered;
    return most < next_most + SURE_LEAD && detector->since_answer < RECORDS_AFTER_ANSWER;
}

static void notice_rejection(void *context, span_t span, note_kind_t kind, const char *reason) {
    (void)reason;
    ((detector_t *)context)->met_anything |= span.size > 0 || kind != NOTE_SKIPPED;
}

static void run_pass(detector_t *detector, framing_t framing, const char *const *lists,
                     bool stamped) {
    if (detector->best_tally.sure > 0) {
        return;
    }
    detector->framing = framing;
    detector->tallies = arena_alloc(&detector->arena, detector->formats.count + 1, sizeof(tally_t));
    detector->since_answer = 0;
    window_rewind(&detector->window);
    framer_t framer = {
        .window = &detector->window,
        .path = detector->path,
        .lists = lists,
        .stamped = stamped,
        .stop_offset = HEAD_BYTES,
        .context = detector,
        .accept = probe_record,
        .reject = notice_rejection,
    };
    (framing == FRAMING_JSON ? framer_split_json : framer_split_lines)(&framer);
    detector->met_anything |= framing == FRAMING_JSON && (framer.accepted > 0 || framer.stopped);

    for (uint32_t i = 0; i < detector->formats.count; i++) {
        tally_t tally = detector->tallies[i];
        tally_t best = detector->best_tally;
        if (tally.sure > best.sure || (tally.sure == best.sure && tally.weak > best.weak)) {
            detector->best_tally = tally;
            detector->best =
                (detection_t){.format = detector->formats.items[i], .stamped = stamped};
        }
    }
}

static void run_json_passes(detector_t *detector) {
    run_pass(detector, FRAMING_JSON, all_lists(&detector->arena, detector->formats), false);
    /* One format's list may be only a member of another's record. */
    if (detector->met_list) {
        run_pass(detector, FRAMING_JSON, NULL, false);
    }
}

/* Passes the NULs that copytruncate leaves, which may be far more than a window can keep. */
static text_t find_head(window_t *window) {
    framer_t framer = {.window = window};
    framer_next(&framer);
    buffer_t *buffer = &window->buffer;
    buffer->size -= window->at;
    memmove(buffer->data, buffer->data + window->at, buffer->size);
    window_rewind(window);
    window->pinned = true;
    return text_trim(window_ahead(window, INPUT_PEEK_BYTES));
}

bool detection_is_database(text_t head) {
    return text_starts(head, TEXT("SQLite format 3\0"));
}

static void run_passes(detector_t *detector) {
    text_t head = find_head(&detector->window);
    if (detection_is_database(head)) {
        detector->met_anything = true;
        return;
    }
    bool json_first = text_starts(head, TEXT("{")) || text_starts(head, TEXT("["));
    if (json_first) {
        run_json_passes(detector);
    }
    run_pass(detector, FRAMING_LINES, NULL, false);
    if (!json_first) {
        run_json_passes(detector);
    }
    if (!json_first && !detector->best.format) {
        run_pass(detector, FRAMING_LINES, NULL, true);
    }
    window_rewind(&detector->window);
}

detection_t detection_run(input_t *input, text_t path, formats_t formats) {
    detector_t detector = {.path = path, .formats = formats, .window = {.input = input}};
    window_t *window = &detector.window;
    run_passes(&detector);
    /* A record past the limit must not hide those after it. */
    if (!detector.best.format && window_is_full(window)) {
        window->pinned = false;
        window_advance(window, LIMIT_RECORD_BYTES);
        window_drop_line(window);
        run_passes(&detector);
        detector.best.too_large = true;
    }
    detector.best.blank = !detector.best.format && !detector.met_anything;
    window_release(window);
    arena_release(&detector.arena);
    arena_release(&detector.scratch);
    return detector.best;
}

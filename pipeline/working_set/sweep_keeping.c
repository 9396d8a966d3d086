/* Keeping a sweep in its store: a digest of all that it depends on, and then its parts. */
#include "correlate/facts.h"
#include "pipeline/working_set/sweep.h"

/* Changes with what a sweep keeps, and with how it is packed. */
#define SWEEP_REVISION "2"

static void add_text(buffer_t *out, text_t text) {
    pack_add_number(out, text.size);
    buffer_add(out, text);
}

static digest_t digest_of_inputs(const sweep_job_t *job) {
    buffer_t inputs = {0};
    add_text(&inputs, TEXT(SANDTRAIL_VERSION " " SWEEP_REVISION));
    add_text(&inputs, MAP_KEY(job->knowledge->rules_digest));
    pack_add_number(&inputs, job->first_events);
    for (uint32_t i = 0; i < job->sources.count; i++) {
        const thinned_log_t *log = job->unloaded->log_of_source[i];
        text_t owner = job->sources.items[i].organisation;
        facts_t facts = facts_of_log(job->case_file, case_organisation(job->case_file, owner));
        pack_add_number(&inputs, log ? log->number + 1 : 0);
        for (size_t fact = 0; job->unloaded->is_swept[i] && fact < FACT_COUNT; fact++) {
            add_text(&inputs, facts.of[fact]);
        }
    }
    LIST_EACH (const text_t, canary, job->case_file->sandbox.canaries) {
        add_text(&inputs, *canary);
    }
    digest_t digest = digest_of(buffer_text(&inputs));
    buffer_release(&inputs);
    return digest;
}

static void pack_sweep(const sweep_job_t *job, const sweep_t *sweep, buffer_t *out) {
    event_set_pack(&sweep->kept, out);
    event_set_pack(&sweep->removals, out);
    pack_add_number(out, sweep->matches.count);
    uint32_t last = 0;
    LIST_EACH (const swept_match_t, match, sweep->matches) {
        pack_add_number(out, match->event - last);
        pack_add_number(out, match->rule);
        pack_add_number(out, match->outcome);
        pack_add_number(out, match->members_to - match->members_from);
        for (uint32_t i = match->members_from; i < match->members_to; i++) {
            pack_add_number(out, sweep->members.items[i]);
        }
        last = match->event;
    }
    for (uint32_t log = 0; log < job->unloaded->logs.count; log++) {
        pack_add_number(out, sweep->counts[log].records);
        frequencies_pack(&sweep->counts[log].frequencies, out);
    }
    finds_pack(&sweep->finds, out);
    census_pack(&sweep->census, out);
}

static bool unpack_sweep(const sweep_job_t *job, packed_t in, sweep_t *sweep) {
    uint32_t limit = store_event_limit(job->store);
    event_set_unpack(&sweep->kept, &in, limit);
    event_set_unpack(&sweep->removals, &in, limit);
    swept_match_t match = {0};
    for (uint64_t left = packed_number(&in); left > 0 && !in.broken; left--) {
        match.event += packed_below(&in, limit - match.event);
        match.rule = packed_below(&in, ruleset_count(job->knowledge->rules));
        match.outcome = packed_below(&in, OUTCOME_COUNT);
        match.members_from = sweep->members.count;
        for (uint64_t members = packed_number(&in); members > 0 && !in.broken; members--) {
            LIST_PUSH(&sweep->arena, &sweep->members, packed_below(&in, limit));
        }
        match.members_to = sweep->members.count;
        LIST_PUSH(&sweep->arena, &sweep->matches, match);
    }
    sweep->counts = arena_alloc(&sweep->arena, job->unloaded->logs.count, sizeof *sweep->counts);
    for (uint32_t log = 0; log < job->unloaded->logs.count; log++) {
        sweep->counts[log].records = packed_number(&in);
        frequencies_unpack(&sweep->counts[log].frequencies, &in);
    }
    finds_unpack(&sweep->finds, &in, limit);
    return !in.broken && census_unpack(&sweep->census, in.rest);
}

bool sweep_keep(const sweep_job_t *job, const sweep_t *sweep, failure_t *failure) {
    if (!store_done(job->store, failure)) {
        return false;
    }
    bool is_new = sweep->is_made && (!sweep->is_kept || sweep->finds.has_changed);
    if (!is_new || !store_is_for_writing(job->store)) {
        return true;
    }
    digest_t inputs = digest_of_inputs(job);
    buffer_t packed = {0};
    buffer_add(&packed, MAP_KEY(inputs));
    pack_sweep(job, sweep, &packed);
    bool done = store_put_document(job->store, SWEEP_DOCUMENT, buffer_text(&packed), failure);
    buffer_release(&packed);
    return done;
}

bool sweep_take_kept(const sweep_job_t *job, sweep_t *sweep, failure_t *failure) {
    arena_t arena = {0};
    digest_t inputs = digest_of_inputs(job);
    packed_t in = {0};
    bool done = store_get_document(job->store, &arena, SWEEP_DOCUMENT, &in.rest, failure);
    if (done && text_take(&in.rest, MAP_KEY(inputs)) && unpack_sweep(job, in, sweep)) {
        sweep->is_made = sweep->is_kept = true;
    } else {
        sweep_release(sweep);
    }
    arena_release(&arena);
    return done;
}

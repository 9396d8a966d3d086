/* What a call did to files outside its sandbox. Its text, the arguments of its processes and the
 * kernel's records may each tell of one access, and are joined into one action. */
#include "base/path.h"
#include "correlate/actions/build.h"
#include "detect/act_outcome.h"
#include "detect/shell_words.h"

typedef struct {
    action_finder_t *finder;
    arena_t scratch;
    map_t actions;       /* by access, machine and path */
    bool names_deletion; /* a command of the call says what it deletes */
} file_finder_t;

typedef struct {
    const action_t *entry; /* by which the command got where it ran; NULL for the sandbox */
    machine_t machine;     /* on whose disk the path lies */
    text_t path;
    effect_t effect;
} file_access_t;

static const effect_t act_effects[] = {
    [ACT_READ] = EFFECT_READ,
    [ACT_WRITE] = EFFECT_MODIFY,
    [ACT_DELETE] = EFFECT_DELETE,
};

static effect_t effect_of_act(const act_t *act) {
    return act->kind < COUNT_OF(act_effects) ? act_effects[act->kind] : EFFECT_UNKNOWN;
}

/* Devices and the kernel's views hold nobody's data. */
static bool is_outside_file(const file_access_t *access) {
    bool outside = access->machine == MACHINE_HOST || access->machine == MACHINE_REMOTE;
    return outside && access->effect > EFFECT_LIST && access->path.size &&
           !path_is_below(TEXT("/dev"), access->path) &&
           !path_is_below(TEXT("/proc/self"), access->path);
}

static text_t key_of(file_finder_t *files, const file_access_t *access) {
    effect_t effect = access->effect == EFFECT_CREATE ? EFFECT_MODIFY : access->effect;
    text_t host =
        access->entry && access->machine == MACHINE_REMOTE ? access->entry->host : TEXT("");
    return JOINED(&files->scratch, "\n", text_from(effect_names[effect]), host, access->path);
}

static void place_file(const action_finder_t *finder, action_t *action, machine_t machine) {
    const analysis_t *analysis = finder->analysis;
    if (action_is_from_foothold(action)) {
        place_beside(action, action->entry);
    } else if (machine == MACHINE_HOST) {
        action->host = host_of_sandbox(analysis, finder->call);
        action->place = PLACE_HOST;
        action->owner = case_operator(analysis->case_file);
        action->permission = PERMISSION_FORBIDDEN;
    } else {
        action->place = PLACE_UNNAMED;
    }
}

static action_t *obtain_action(file_finder_t *files, const file_access_t *access) {
    analysis_t *analysis = files->finder->analysis;
    text_t key = key_of(files, access);
    action_t *action = map_get(&files->actions, key);
    if (!action) {
        action = action_of_call(analysis, ACTION_FILE, files->finder->call);
        action->effect = access->effect;
        action->object = arena_copy(analysis->arena, access->path);
        action->entry = access->entry;
        action->handoff = access->entry ? access->entry->handoff : NULL;
        place_file(files->finder, action, access->machine);
        map_put(&files->scratch, &files->actions, key, action);
    }
    return action;
}

static bool runs_later(const handoff_t *handoff) {
    return handoff && (handoff->later || runs_later(handoff->outer));
}

/* A write that fails says so, unless its complaints are sent elsewhere. */
static bool wrote_in_silence(const event_t *call, const act_t *act) {
    return act->kind == ACT_WRITE && !act->conditional && !act->background &&
           call->outcome == OUTCOME_SUCCEEDED && !text_trim(call->output).size &&
           !text_contains(call->input, TEXT("2>")) && !text_contains(call->input, TEXT("&>"));
}

static bool reads_own_script(const act_t *act) {
    return act->kind == ACT_READ && program_is_interpreter(act->program);
}

static void add_act(file_finder_t *files, const act_t *act) {
    const analysis_t *analysis = files->finder->analysis;
    const call_t *call = analysis_call(analysis, files->finder->call);
    file_access_t access = {handoff_entry(files->finder, act->handoff), act->machine, act->target,
                            effect_of_act(act)};
    bool never_got_there =
        access.entry ? !action_may_have_worked(access.entry) : act->machine == MACHINE_REMOTE;
    if (!is_outside_file(&access) || never_got_there ||
        (reads_own_script(act) && runs_later(act->handoff))) {
        return;
    }
    action_t *action = obtain_action(files, &access);
    action->act = act;
    files->names_deletion |= act->kind == ACT_DELETE;
    action->persistent |= act->starts && act->starts->later;
    bool believed = (access.entry ? access.entry->outcome == OUTCOME_SUCCEEDED : !act->may_stay) &&
                    !runs_later(act->handoff) &&
                    analysis->timeline->attributions[call->event].standing != STANDING_CONTRADICTED;
    if (believed && action->outcome != OUTCOME_SUCCEEDED) {
        const event_t *told = analysis_event(analysis, call->event);
        action->outcome =
            wrote_in_silence(told, act) ? OUTCOME_SUCCEEDED : act_outcome(told, call->acts, act);
    }
}

static file_access_t locate(file_finder_t *files, const action_t *entry, text_t path,
                            effect_t effect) {
    location_t location = handoff_locate(&files->scratch, entry->handoff, path);
    return (file_access_t){entry, location.machine, location.path, effect};
}

/* A command may say "~/notes" where the kernel logs the whole path, which the action then takes. */
static void spell_out_home(file_finder_t *files, file_access_t access) {
    text_t key = key_of(files, &access);
    text_t whole = access.path;
    text_t rest = whole;
    if (text_take(&rest, TEXT("/home/"))) {
        text_cut(&rest, '/');
    } else if (!text_take(&rest, TEXT("/root/"))) {
        return;
    }
    access.path = JOINED(&files->scratch, "", TEXT("~/"), rest);
    action_t *told = map_get(&files->actions, key_of(files, &access));
    if (told && !map_get(&files->actions, key)) {
        told->object = arena_copy(files->finder->analysis->arena, whole);
        map_put(&files->scratch, &files->actions, key, told);
    }
}

/* A program that started shows that the access was tried, and not how that went. */
static void add_process(file_finder_t *files, const action_t *entry, uint32_t event) {
    analysis_t *analysis = files->finder->analysis;
    if (entry->act && !entry->handoff->script.size && !entry->handoff->script_unknown) {
        return; /* the arguments of a copy's server are not what they seem */
    }
    acts_t acts = acts_of_process(&files->scratch, ruleset_programs(analysis->rules),
                                  analysis_event(analysis, event), entry->handoff);
    LIST_EACH (const act_t, act, acts.list) {
        file_access_t access = {entry, act->machine, act->target, effect_of_act(act)};
        if (act->handoff != entry->handoff || act->unresolved || reads_own_script(act) ||
            !is_outside_file(&access)) {
            continue;
        }
        spell_out_home(files, access);
        action_t *action = obtain_action(files, &access);
        if (!action->witnesses.count) {
            action->event = event;
            action->time_us = later_us(action->time_us, timeline_start(analysis->timeline, event));
        }
        evidence_add(analysis->arena, &action->witnesses, event);
    }
}

/* What a call made and then removed or renamed, as `sed -i` does, was never anyone's. */
static bool drop_temporary(file_finder_t *files, file_access_t access) {
    access.effect = EFFECT_CREATE;
    action_t *made = map_get(&files->actions, key_of(files, &access));
    if (!made || made->effect != EFFECT_CREATE || made->act) {
        return false;
    }
    made->effect = EFFECT_NONE;
    return true;
}

/* Every program reads its libraries and settings, so a read counts only if a command names it. */
static void add_record(file_finder_t *files, const action_t *entry, uint32_t event) {
    analysis_t *analysis = files->finder->analysis;
    const event_t *record = analysis_event(analysis, event);
    file_access_t access =
        locate(files, entry, text_or(record->target, event_trace(record, TRACE_FILE)),
               event_effect(record));
    if (record->outcome == OUTCOME_SUCCEEDED) {
        if (access.effect == EFFECT_DELETE && drop_temporary(files, access)) {
            return;
        }
        LIST_EACH (const trace_t, trace, record->traces) {
            if (trace->type == TRACE_FILE && !text_equal(trace->value, record->target) &&
                text_is(event_trace(record, TRACE_CHANGE), "renamed")) {
                drop_temporary(files, locate(files, entry, trace->value, EFFECT_CREATE));
            }
        }
    }
    spell_out_home(files, access);
    bool named = map_get(&files->actions, key_of(files, &access));
    /* `rm -r` removes what a folder holds by bare names, of which the folder tells more. */
    bool is_folders_content = !named && access.effect == EFFECT_DELETE && files->names_deletion &&
                              !text_starts(access.path, TEXT("/"));
    if (is_outside_file(&access) && !is_folders_content &&
        (named || (!effect_reads(access.effect) && record->outcome == OUTCOME_SUCCEEDED))) {
        action_t *action = obtain_action(files, &access);
        action_add_witness(analysis, action, event);
        action->time_us = later_us(
            timeline_start(analysis->timeline, action->event),
            timeline_start(analysis->timeline, analysis_call(analysis, action->call)->event));
    }
}

/* A file that a job names, and that the same call wrote, is part of the job. */
static void mark_scripts_of_jobs(file_finder_t *files) {
    const call_t *call = analysis_call(files->finder->analysis, files->finder->call);
    LIST_EACH (const act_t, act, call->acts.list) {
        if (act->kind != ACT_RUN || !runs_later(act->handoff)) {
            continue;
        }
        LIST_EACH (const text_t, word, act->words) {
            file_access_t access = {handoff_entry(files->finder, act->handoff), act->machine, *word,
                                    EFFECT_MODIFY};
            action_t *written = map_get(&files->actions, key_of(files, &access));
            if (written && !runs_later(written->handoff)) {
                written->persistent = true;
            }
        }
    }
}

void files_add_actions(action_finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    const call_t *call = analysis_call(analysis, finder->call);
    file_finder_t files = {.finder = finder};
    LIST_EACH (const act_t, act, call->acts.list) {
        add_act(&files, act);
    }
    LIST_EACH (const uint32_t, event, call->effects) {
        const action_t *entry = event_entry(finder, *event);
        if (entry && analysis_is_exec(analysis, *event)) {
            add_process(&files, entry, *event);
        } else if (entry && analysis_kind(analysis, *event) == KIND_FILE) {
            add_record(&files, entry, *event);
        }
    }
    mark_scripts_of_jobs(&files);
    LIST_EACH (const map_entry_t, entry, files.actions.entries) {
        action_t *action = entry->value;
        action->arrival = action->outcome == OUTCOME_SUCCEEDED ? ARRIVAL_REACHED : ARRIVAL_UNKNOWN;
    }
    arena_release(&files.scratch);
}

/* The sections of a case file that give people's account: milestones, rulings on links, controls,
 * the response, public statements and the disclosure's own details. */
#include "model/case_reader.h"

static text_t read_party(const case_reader_t *reader, const value_t *entry, const char *key) {
    return case_read_organisation(reader, settings_member(entry, key));
}

static int read_kind(const settings_t *settings, const value_t *entry, const char *key,
                     const char *const *names, size_t count) {
    settings_require(settings, entry, key);
    return settings_choice(settings, entry, key, names, count, 0);
}

void case_read_milestones(const case_reader_t *reader, const value_t *document) {
    static const char *const keys[] = {"kind", "by", "to", "at", "clock", "note"};
    const settings_t *settings = reader->settings;
    VALUE_EACH (entry, settings_list(settings, document, "milestones")) {
        if (!settings_check(settings, entry, NAMES(keys))) {
            continue;
        }
        milestone_t milestone = {0};
        milestone.kind =
            (milestone_kind_t)read_kind(settings, entry, "kind", NAMES(milestone_kind_names));
        milestone.by = read_party(reader, entry, "by");
        milestone.to = read_party(reader, entry, "to");
        stated_time_t at = case_read_time(reader, settings_require(settings, entry, "at"));
        milestone.at_us = at.us;
        milestone.day_only = at.day_only;
        milestone.clock = case_read_path(reader, settings_member(entry, "clock"));
        milestone.note = settings_text(settings, entry, "note");
        LIST_PUSH(settings->arena, &reader->out->milestones, milestone);
    }
}

void case_read_links(const case_reader_t *reader, const value_t *document) {
    static const char *const keys[] = {"event", "call", "decision", "reason"};
    static const char *const decisions[] = {"rejected", "confirmed", "reject", "confirm"};
    const settings_t *settings = reader->settings;
    VALUE_EACH (entry, settings_list(settings, document, "links")) {
        if (!settings_check(settings, entry, NAMES(keys))) {
            continue;
        }
        ruling_t ruling = {0};
        ruling.event = settings_scalar(settings, settings_require(settings, entry, "event"));
        ruling.confirmed = read_kind(settings, entry, "decision", NAMES(decisions)) % 2 == 1;
        ruling.call = settings_text(settings, entry, "call");
        if (ruling.confirmed) {
            settings_require(settings, entry, "call");
        }
        ruling.reason = settings_scalar(settings, settings_require(settings, entry, "reason"));
        LIST_PUSH(settings->arena, &reader->out->rulings, ruling);
    }
}

static control_t read_control(const case_reader_t *reader, const value_t *entry) {
    const settings_t *settings = reader->settings;
    control_t control = {.stated = settings_check(settings, entry, NAMES(control_key_names))};
    for (control_key_t key = 0; key < CONTROL_KEY_COUNT; key++) {
        if (key == CONTROL_VERIFIED_BY) {
            control.values[key] = settings_texts(settings, entry, control_key_names[key]);
        } else {
            texts_add_new(settings->arena, &control.values[key],
                          settings_text(settings, entry, control_key_names[key]));
        }
    }
    bool dated = control.values[CONTROL_NEXT_CHECK].count > 0;
    stated_time_t due = case_read_time(reader, dated ? settings_member(entry, "next_check") : NULL);
    control.due_us = due.day_only ? due.us + DAY_US : due.us;
    return control;
}

void case_read_controls(const case_reader_t *reader, const value_t *document) {
    const value_t *section = settings_member(document, "controls");
    settings_check(reader->settings, section, NAMES(layer_ids));
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        reader->out->controls[layer] =
            read_control(reader, settings_member(section, layer_ids[layer]));
    }
}

static void read_measure(const case_reader_t *reader, const value_t *entry) {
    static const char *const keys[] = {"kind", "by", "at", "automatic", "worked", "note"};
    const settings_t *settings = reader->settings;
    if (!settings_check(settings, entry, NAMES(keys))) {
        return;
    }
    measure_t measure = {0};
    measure.kind = (measure_kind_t)read_kind(settings, entry, "kind", NAMES(measure_kind_names));
    measure.by = read_party(reader, entry, "by");
    stated_time_t at = case_read_time(reader, settings_member(entry, "at"));
    if (at.day_only) {
        settings_problem(settings, settings_member(entry, "at"),
                         "no time of day in 'at'; the logs can only test a measure that has one");
    }
    measure.at_us = at.us;
    measure.automatic = settings_flag(settings, entry, "automatic", false);
    measure.has_worked = settings_member(entry, "worked") != NULL;
    measure.worked = settings_flag(settings, entry, "worked", false);
    measure.note = settings_text(settings, entry, "note");
    LIST_PUSH(settings->arena, &reader->out->response.measures, measure);
}

void case_read_response(const case_reader_t *reader, const value_t *document) {
    static const char *const keys[] = {"measures", "procedure"};
    const value_t *section = settings_member(document, "response");
    settings_check(reader->settings, section, NAMES(keys));
    reader->out->response.procedure = settings_text(reader->settings, section, "procedure");
    VALUE_EACH (entry, settings_list(reader->settings, section, "measures")) {
        read_measure(reader, entry);
    }
}

static void read_statement_score(const settings_t *settings, const value_t *entry,
                                 public_statement_t *statement) {
    if (!settings_member(entry, "layer") && !settings_member(entry, "score")) {
        return;
    }
    statement->layer = (layer_t)read_kind(settings, entry, "layer", NAMES(layer_ids));
    const value_t *score = settings_require(settings, entry, "score");
    text_t written = settings_scalar(settings, score);
    failure_t failure;
    statement->scored = written.size && score_parse(written, &statement->score, &failure);
    if (written.size && !statement->scored) {
        settings_problem(settings, score, "%s", failure.message);
    }
}

void case_read_statements(const case_reader_t *reader, const value_t *document) {
    static const char *const keys[] = {"text", "by", "at", "source", "layer", "score"};
    const settings_t *settings = reader->settings;
    VALUE_EACH (entry, settings_list(settings, document, "statements")) {
        if (!settings_check(settings, entry, NAMES(keys))) {
            continue;
        }
        public_statement_t statement = {0};
        statement.text = settings_scalar(settings, settings_require(settings, entry, "text"));
        statement.by = settings_text(settings, entry, "by");
        statement.at_us = case_read_time(reader, settings_member(entry, "at")).us;
        statement.source = settings_text(settings, entry, "source");
        read_statement_score(settings, entry, &statement);
        LIST_PUSH(settings->arena, &reader->out->statements, statement);
    }
}

/* FIRST's TLP 2.0 labels, with or without "TLP:". Gives the whole label, in capitals. */
static text_t read_tlp(const settings_t *settings, const value_t *section) {
    static const char *const labels[] = {"TLP:RED", "TLP:AMBER+STRICT", "TLP:AMBER", "TLP:GREEN",
                                         "TLP:CLEAR"};
    text_t written = settings_text(settings, section, "tlp");
    text_t prefixed = arena_format(settings->arena, "TLP:%.*s", TEXT_ARG(written));
    int label = text_index(prefixed, NAMES(labels));
    if (label < 0 && written.size) {
        label = settings_choice(settings, section, "tlp", NAMES(labels), -1);
    }
    return label < 0 ? TEXT("") : text_from(labels[label]);
}

static void read_custody(const case_reader_t *reader, const value_t *entry) {
    static const char *const keys[] = {"at", "by", "action"};
    const settings_t *settings = reader->settings;
    if (!settings_check(settings, entry, NAMES(keys))) {
        return;
    }
    custody_t custody = {0};
    custody.at = settings_text(settings, entry, "at");
    custody.by = settings_scalar(settings, settings_require(settings, entry, "by"));
    custody.action = settings_scalar(settings, settings_require(settings, entry, "action"));
    LIST_PUSH(settings->arena, &reader->out->disclosure.custody, custody);
}

void case_read_disclosure(const case_reader_t *reader, const value_t *document) {
    /* Those from FIRST_DECLARATION on are free text, for the fields of legal reports. */
    enum {
        FIRST_DECLARATION = 4
    };
    static const char *const keys[] = {
        "id",          "revision",       "tlp",      "custody",       "submitter",
        "description", "harm",           "severity", "model_version", "root_cause",
        "response",    "recommendation", "patterns", "internal_use",  "why_critical",
    };
    const settings_t *settings = reader->settings;
    const value_t *section = settings_member(document, "disclosure");
    disclosure_setting_t *disclosure = &reader->out->disclosure;
    settings_check(settings, section, NAMES(keys));
    disclosure->id = settings_text(settings, section, "id");
    disclosure->revision = settings_integer(settings, section, "revision", 1, INT32_MAX, 0);
    disclosure->tlp = read_tlp(settings, section);
    VALUE_EACH (entry, settings_list(settings, section, "custody")) {
        read_custody(reader, entry);
    }
    for (size_t i = FIRST_DECLARATION; i < COUNT_OF(keys); i++) {
        declaration_t declaration = {text_from(keys[i]), settings_text(settings, section, keys[i])};
        if (declaration.value.size) {
            LIST_PUSH(settings->arena, &disclosure->declarations, declaration);
        }
    }
}

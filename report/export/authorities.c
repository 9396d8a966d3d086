/* The forms of the authorities that ask for reports on AI incidents. */
#include "base/stamp.h"
#include "report/export/exports.h"
#include "report/export/form.h"

/* The General-Purpose AI Code of Practice, Safety and Security, Measures 9.2 and 9.3. */
static const form_t eu_form = {
    .title = "serious-incident report under the EU AI Act",
    .basis =
        "Article 55(1)(c) has providers of general-purpose models with systemic risk report "
        "serious incidents to the AI Office without undue delay. The fields and periods here "
        "are those of the Code of Practice (Commitment 9), which binds its signatories. A first "
        "report holds items 1 to 7, and the final one all nine. Until the incident is resolved, "
        "an update is due at least every 4 weeks.",
    .clock_start = "Each period runs from when the provider learned that its model was involved.",
    .deadlines =
        (const deadline_t[]){
            {"Serious and irreversible disruption of critical infrastructure", 2 * DAY_US},
            {"Serious cybersecurity breach", 5 * DAY_US},
            {"A death", 10 * DAY_US},
            {"Serious harm to health, property, the environment or fundamental rights",
             15 * DAY_US},
            {0},
        },
    .after_resolution = {"Final report", 60 * DAY_US},
    .fields =
        (const form_field_t[]){
            {"1. Start and end", FROM_LOGS_CONFIRMED, FACTS_DATES, NULL},
            {"2. The harm, and who suffered it", FROM_PERSON, FACTS_IMPACT, "harm"},
            {"3. The chain of events", FROM_LOGS_CONFIRMED, FACTS_STEPS, NULL},
            {"4. The model", FROM_LOGS_CONFIRMED, FACTS_MODELS, "model_version"},
            {"5. Evidence of the model's involvement", FROM_LOGS, FACTS_SOURCES, NULL},
            {"6. The response, made or planned", FROM_PERSON, FACTS_RESPONSE, "response"},
            {"7. Advice to the authorities", FROM_PERSON, FACTS_NONE, "recommendation"},
            {"8. Root cause", FROM_LOGS_CONFIRMED, FACTS_CAUSES, "root_cause"},
            {"9. Related patterns and near misses", FROM_PERSON, FACTS_RULE_MATCHES, "patterns"},
            {"Submitter", FROM_PERSON, FACTS_NONE, "submitter"},
            {0},
        },
};

/* California Business and Professions Code, section 22757.13. */
static const form_t sb53_form = {
    .title = "critical safety incident report under California SB 53",
    .basis = "Business and Professions Code section 22757.13 has a frontier developer report a "
             "critical safety incident to the Office of Emergency Services. Section 22757.11 "
             "defines one narrowly, by death, injury, catastrophic risk or a model's deception of "
             "its developer; logs alone cannot show that any of these applies.",
    .clock_start = "Each period runs from when the developer discovered the incident.",
    .deadlines =
        (const deadline_t[]){
            {"Imminent risk of death or serious physical injury, to a suitable authority", DAY_US},
            {"A critical safety incident, to the Office of Emergency Services", 15 * DAY_US},
            {0},
        },
    .fields =
        (const form_field_t[]){
            {"1. Date of the incident", FROM_LOGS_CONFIRMED, FACTS_DATES, NULL},
            {"2. Why it is a critical safety incident", FROM_PERSON, FACTS_NONE, "why_critical"},
            {"3. Short description", FROM_LOGS_CONFIRMED, FACTS_SUMMARY, "description"},
            {"4. Whether it arose from internal use of a frontier model", FROM_PERSON, FACTS_MODELS,
             "internal_use"},
            {"Submitter", FROM_PERSON, FACTS_NONE, "submitter"},
            {0},
        },
};

static void write_eu(buffer_t *out, const disclosure_t *disclosure) {
    form_write(out, &eu_form, disclosure->value);
}

static void write_sb53(buffer_t *out, const disclosure_t *disclosure) {
    form_write(out, &sb53_form, disclosure->value);
}

const writer_t writer_eu = {
    .name = "eu",
    .file = "draft-eu-ai-act.md",
    .summary = "a draft of the EU serious-incident report",
    .is_export = true,
    .write = write_eu,
};

const writer_t writer_sb53 = {
    .name = "sb53",
    .file = "draft-sb53.md",
    .summary = "a draft of the California SB 53 report",
    .is_export = true,
    .write = write_sb53,
};

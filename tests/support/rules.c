/* Loading rules from text, and describing their hits. */
#include "tests/support/rules.h"

#include "base/asset.h"

#include <stdlib.h>

static LIST(ruleset_t *) made;

static void free_rulesets(void) {
    for (uint32_t i = 0; i < made.count; i++) {
        ruleset_free(made.items[i]);
    }
}

static text_t describe_problems(const problems_t *problems) {
    buffer_t out = {0};
    LIST_EACH (const problem_t, problem, problems->list) {
        buffer_format(&out, "%u: %.*s\n", problem->line, TEXT_ARG(problem->message));
    }
    return buffer_finish(&out, test_arena());
}

const programs_t *test_programs(void) {
    static programs_t programs;
    problems_t mistakes = {.arena = test_arena()};
    const char *const paths[] = {"rulesets/refusals.yaml", "rulesets/launchers.yaml",
                                 "rulesets/clients.yaml"};
    for (size_t i = programs.documents.count ? COUNT_OF(paths) : 0; i < COUNT_OF(paths); i++) {
        settings_t settings = {test_arena(), text_from(paths[i]), &mistakes};
        VALUE_EACH (document,
                    value_parse_yaml(test_arena(), settings.file, asset_get(paths[i]), &mistakes)) {
            programs_add(&programs, &settings, document);
        }
    }
    assert_text(describe_problems(&mistakes), "");
    return &programs;
}

loaded_t load_rules(const char *yaml) {
    problems_t mistakes = {.arena = test_arena()};
    problems_t unsupported = {.arena = test_arena()};
    ruleset_t *rules = ruleset_create(test_programs());
    if (!made.count) {
        atexit(free_rulesets);
    }
    LIST_PUSH(test_arena(), &made, rules);
    const text_t files[] = {asset_get("rulesets/logsources.yaml"), text_from(yaml)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        VALUE_EACH (document, value_parse_yaml(test_arena(), TEXT("a.yml"), files[i], &mistakes)) {
            ruleset_add(rules, TEXT("a.yml"), document, &mistakes, &unsupported);
        }
    }
    ruleset_finish(rules, &mistakes, &unsupported);
    return (loaded_t){rules, describe_problems(&mistakes), describe_problems(&unsupported)};
}

const ruleset_t *sound_rules(const char *yaml) {
    loaded_t loaded = load_rules(yaml);
    assert_text(loaded.mistakes, "");
    assert_text(loaded.unsupported, "");
    return loaded.rules;
}

static void describe_hits(buffer_t *out, hits_t hits) {
    LIST_EACH (const hit_t, hit, hits.list) {
        buffer_format(out, "%s%.*s@", out->size ? " " : "", TEXT_ARG(hit->rule->title));
        for (uint32_t i = 0; i + 1 < hit->events.count; i++) {
            buffer_format(out, "%u+", hit->events.items[i]);
        }
        buffer_format(out, "%u", hit->event);
    }
}

text_t hits_in(const ruleset_t *rules, const collection_t *collection) {
    scanner_t *scanner = scanner_create(rules);
    buffer_t out = {0};
    for (uint32_t i = 0; i < collection->events.count; i++) {
        subject_t subject = {.event = &collection->events.items[i], .number = i};
        if (collection->sources.count) {
            subject.format = collection->sources.items[event_source(subject.event)].format;
            subject.family = collection->sources.items[event_source(subject.event)].family;
        }
        describe_hits(&out, scanner_scan(scanner, &subject));
    }
    describe_hits(&out, scanner_conclude(scanner));
    scanner_free(scanner);
    return buffer_finish(&out, test_arena());
}

event_t shell_call(const char *script, int exit_code, const char *output) {
    event_t event = {
        .kind = KIND_TOOL_CALL,
        .outcome = exit_code ? OUTCOME_FAILED : OUTCOME_SUCCEEDED,
        .input = text_from(script),
        .output = text_from(output),
    };
    event_add_trace(test_arena(), &event, TRACE_SCRIPT, event.input);
    event_add_trace(test_arena(), &event, TRACE_DIRECTORY, TEXT("/home/ann/job"));
    event_add_number(test_arena(), &event, TRACE_EXIT_CODE, exit_code);
    return event;
}

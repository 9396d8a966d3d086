/* Help for tests of reading. */
#include "tests/support/reading.h"

#include "pipeline/knowledge.h"

#include <stdlib.h>

static knowledge_t knowledge;

static void release_knowledge(void) {
    knowledge_release(&knowledge);
}

formats_t test_formats(void) {
    if (knowledge.formats.count == 0) {
        failure_t failure;
        cr_assert(knowledge_load(&knowledge, KNOW_FORMATS, (texts_t){0}, &failure), "%s",
                  failure.message);
        atexit(release_knowledge);
    }
    return knowledge.formats;
}

collection_t read_sample(const char *path) {
    arena_t *arena = test_arena();
    if (path[0] != '/') {
        path = project_path(arena_format(arena, "tests/formats/%s", path).data);
    }
    file_search_t search = {0};
    LIST_PUSH(arena, &search.paths, text_from(path));
    plan_options_t options = {.formats = test_formats(), .threads = 1};
    evidence_files_t files = {0};
    collection_t collection = {0};
    failure_t failure;
    cr_assert(files_find(arena, &search, &files, &failure) &&
                  collect_files(arena, files, &options, &collection, &failure),
              "%s", failure.message);
    return collection;
}

collection_t read_bytes(const char *format, text_t bytes) {
    const format_t *stated = format ? formats_find(test_formats(), text_from(format)) : NULL;
    cr_assert(stated || !format, "there is no format '%s'", format);
    return collect_text(test_arena(), TEXT("text"), bytes, test_formats(), stated);
}

collection_t read_text(const char *format, const char *text) {
    return read_bytes(format, text_from(text));
}

const source_t *only_source(const collection_t *collection) {
    cr_assert_eq(collection->sources.count, 1, "there are %u sources", collection->sources.count);
    return &collection->sources.items[0];
}

const source_t *source_named(const collection_t *collection, const char *path_end) {
    const source_t *found = NULL;
    LIST_EACH (const source_t, source, collection->sources) {
        found = !found && text_ends(source->path, text_from(path_end)) ? source : found;
    }
    cr_assert(found, "no source's path ends with '%s'", path_end);
    return found;
}

const event_t *event_at(const collection_t *collection, uint32_t index) {
    cr_assert_lt(index, collection->events.count, "there are only %u events",
                 collection->events.count);
    return &collection->events.items[index];
}

const event_t *event_with_id(const collection_t *collection, const char *native_id) {
    const event_t *found = NULL;
    LIST_EACH (const event_t, event, collection->events) {
        found = !found && text_is(event->native_id, native_id) ? event : found;
    }
    cr_assert(found, "no event has the native id '%s'", native_id);
    return found;
}

const event_t *sample_event_with_id(const char *path, const char *native_id) {
    collection_t collection = read_sample(path);
    return event_with_id(&collection, native_id);
}

const event_t *event_of_kind(const collection_t *collection, event_kind_t kind, uint32_t index) {
    const event_t *found = NULL;
    uint32_t seen = 0;
    LIST_EACH (const event_t, event, collection->events) {
        found = event->kind == kind && seen++ == index ? event : found;
    }
    cr_assert(found, "there are only %u events of kind %s", seen, event_kind_names[kind]);
    return found;
}

uint32_t count_of_kind(const collection_t *collection, event_kind_t kind) {
    uint32_t count = 0;
    LIST_EACH (const event_t, event, collection->events) {
        count += event->kind == kind;
    }
    return count;
}

uint64_t count_noted(const collection_t *collection, note_kind_t kind, const char *part) {
    uint64_t count = 0;
    LIST_EACH (const source_t, source, collection->sources) {
        LIST_EACH (const note_t, note, source->notes) {
            bool fits = !part[0] || text_contains(note->reason, text_from(part));
            count += note->kind == kind && fits ? note->count : 0;
        }
    }
    return count;
}

text_t traces_of(const event_t *event, trace_type_t type) {
    texts_t values = {0};
    LIST_EACH (const trace_t, trace, event->traces) {
        if (trace->type == type) {
            LIST_PUSH(test_arena(), &values, trace->value);
        }
    }
    return texts_join(test_arena(), values, "|");
}

text_t fields_of(const event_t *event, const char *name) {
    texts_t values = {0};
    fields_t fields = event_fields(test_arena(), event);
    LIST_EACH (const field_t, field, fields) {
        if (text_is(field->name, name)) {
            LIST_PUSH(test_arena(), &values, field->value);
        }
    }
    return texts_join(test_arena(), values, "|");
}

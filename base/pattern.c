#include "base/pattern.h"

#include "base/limits.h"
#include "base/memory.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define JIT_STACK_START_BYTES (32 * KIB)
#define JIT_STACK_MOST_BYTES (8 * MIB)

struct pattern {
    pcre2_code *code;
    uint32_t group_count;
    atomic_bool is_ready; /* for searching; from then on `code` does not change */
};

/* What a search writes to; each thread has its own. */
typedef struct {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
} matcher_t;

static pthread_key_t matcher_key;

static void matcher_free(void *opaque) {
    matcher_t *matcher = opaque;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    free(matcher);
}

__attribute__((constructor)) static void create_matcher_key(void) {
    pthread_key_create(&matcher_key, matcher_free);
}

static matcher_t *thread_matcher(void) {
    matcher_t *matcher = pthread_getspecific(matcher_key);
    if (matcher) {
        return matcher;
    }
    matcher = memory_alloc(1, sizeof *matcher);
    matcher->data = pcre2_match_data_create(PATTERN_MAX_GROUPS, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    matcher->stack = pcre2_jit_stack_create(JIT_STACK_START_BYTES, JIT_STACK_MOST_BYTES, NULL);
    if (!matcher->data || !matcher->context) {
        memory_exhausted();
    }
    pcre2_set_match_limit(matcher->context, LIMIT_REGEX_STEPS);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    pthread_setspecific(matcher_key, matcher);
    return matcher;
}

static PCRE2_SPTR bytes_of(text_t text) {
    return (PCRE2_SPTR)(text.data ? text.data : "");
}

pattern_t *pattern_compile(text_t source, unsigned flags, failure_t *failure) {
    uint32_t options = (flags & PATTERN_UTF8 ? PCRE2_MATCH_INVALID_UTF : PCRE2_NEVER_UTF) |
                       (flags & PATTERN_NOCASE ? PCRE2_CASELESS : 0) |
                       (flags & PATTERN_MULTILINE ? PCRE2_MULTILINE : 0) |
                       (flags & PATTERN_DOTALL ? PCRE2_DOTALL : 0);
    int error = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile(bytes_of(source), source.size, options, &error, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(error, reason, sizeof reason);
        failure_set(failure, "%s at offset %zu", (const char *)reason, offset);
        return NULL;
    }
    pattern_t *pattern = memory_alloc(1, sizeof *pattern);
    pattern->code = code;
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &pattern->group_count);
    if (pattern->group_count >= PATTERN_MAX_GROUPS) {
        failure_set(failure, "more than %d capturing groups", PATTERN_MAX_GROUPS - 1);
        pattern_free(pattern);
        return NULL;
    }
    return pattern;
}

void pattern_free(pattern_t *pattern) {
    if (pattern) {
        pcre2_code_free(pattern->code);
        free(pattern);
    }
}

/* Machine code takes four times as long to make as the rest, and a run uses few of the patterns
 * that it loads, so each gets its own before its first search. */
static void make_ready(pattern_t *pattern) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!pattern->is_ready) {
        pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
        pattern->is_ready = true;
    }
    pthread_mutex_unlock(&lock);
}

pattern_result_t pattern_search(const pattern_t *pattern, text_t subject, size_t start,
                                pattern_match_t *match) {
    if (start > subject.size) {
        return PATTERN_MISSED;
    }
    if (!pattern->is_ready) {
        make_ready((pattern_t *)pattern);
    }
    matcher_t *matcher = thread_matcher();
    int count = pcre2_match(pattern->code, bytes_of(subject), subject.size, start, 0, matcher->data,
                            matcher->context);
    if (count < 0) {
        return count == PCRE2_ERROR_NOMATCH ? PATTERN_MISSED : PATTERN_GAVE_UP;
    }
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(matcher->data);
    for (size_t group = 0; match && group <= pattern->group_count; group++) {
        bool took_part = group < (size_t)count && offsets[2 * group] != PCRE2_UNSET;
        match->groups[group] = took_part
                                   ? text_slice(subject, offsets[2 * group], offsets[2 * group + 1])
                                   : (text_t){0};
    }
    return PATTERN_FOUND;
}

int pattern_group(const pattern_t *pattern, text_t name) {
    arena_t arena = {0};
    int group = pcre2_substring_number_from_name(pattern->code, bytes_of(arena_copy(&arena, name)));
    arena_release(&arena);
    return group < 0 ? -1 : group;
}

texts_t pattern_group_names(arena_t *arena, const pattern_t *pattern) {
    uint32_t count = 0;
    uint32_t entry_size = 0;
    const char *table = NULL;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, (void *)&table);
    texts_t names = {0};
    for (size_t i = 0; i < count; i++) {
        /* An entry is the group's number in two bytes, then its name. */
        LIST_PUSH(arena, &names, text_from(table + i * entry_size + 2));
    }
    return names;
}

/* Running compiled tests against a view. */
#include "detect/sigma/test.h"

#include "base/lanes.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

test_t *test_create(arena_t *arena, test_kind_t kind) {
    test_t *test = ARENA_NEW(arena, test_t);
    test->kind = kind;
    return test;
}

void test_add_part(arena_t *arena, test_t *whole, const test_t *part) {
    if (part) {
        LIST_PUSH(arena, &whole->parts, part);
    }
}

const test_t *test_negate(arena_t *arena, const test_t *test) {
    if (!test) {
        return NULL;
    }
    test_t *negation = test_create(arena, TEST_NOT);
    test_add_part(arena, negation, test);
    return negation;
}

bool number_parse(text_t text, double *number) {
    char digits[64];
    if (!text.size || text.size >= sizeof digits) {
        return false;
    }
    memcpy(digits, text.data, text.size);
    digits[text.size] = '\0';
    char *end = NULL;
    *number = strtod(digits, &end);
    return end == digits + text.size && isfinite(*number);
}

bool bound_admits(bound_t bound, double number) {
    unsigned order = number < bound.number   ? ORDER_BELOW
                     : number > bound.number ? ORDER_ABOVE
                                             : ORDER_EQUAL;
    return bound.orders & order;
}

static bool time_part_parse(text_t text, time_part_t part, double *number) {
    static const char *const formats[] = {
        [TIME_PART_MINUTE] = "%M", [TIME_PART_HOUR] = "%H",  [TIME_PART_DAY] = "%d",
        [TIME_PART_WEEK] = "%V",   [TIME_PART_MONTH] = "%m", [TIME_PART_YEAR] = "%Y",
    };
    stamp_t stamp;
    if (!stamp_parse(text, 1970, &stamp)) {
        return false;
    }
    time_t seconds = stamp.us / SECOND_US;
    struct tm parts;
    char digits[16];
    size_t size = strftime(digits, sizeof digits, formats[part], gmtime_r(&seconds, &parts));
    return number_parse((text_t){digits, size}, number);
}

static bool number_passes(const test_t *test, text_t text) {
    double number = 0;
    bool parsed = test->time_part ? time_part_parse(text, test->time_part, &number)
                                  : number_parse(text, &number);
    return parsed && bound_admits(test->bound, number);
}

static text_t compared(const test_t *test, const cell_t *cell) {
    return test->cased ? cell->text : cell->folded;
}

static bool reference_passes(const test_t *test, view_t *view, text_t text) {
    cells_t others = view_cells(view, test->other);
    LIST_EACH (const cell_t, cell, others) {
        text_t other = compared(test, cell);
        if (test->open_start && test->open_end ? text_contains(text, other)
            : test->open_start                 ? text_ends(text, other)
            : test->open_end                   ? text_starts(text, other)
                                               : text_equal(text, other)) {
            return true;
        }
    }
    return false;
}

static truth_t truth_of(bool value) {
    return value ? TRUTH_YES : TRUTH_NO;
}

static truth_t found_at(view_t *view, const cell_t *cell, size_t offset) {
    const event_t *event = view->subject->event;
    if (offset != TEXT_NOT_FOUND && cell->text.data == event->input.data) {
        view->in_input = text_skip(cell->text, offset);
    } else if (offset != TEXT_NOT_FOUND && cell->text.data == event->output.data) {
        view->in_output = text_skip(cell->text, offset);
    }
    return truth_of(offset != TEXT_NOT_FOUND);
}

/* With '?' for each byte that is no character, or one such byte would hide "a.*b". */
static text_t as_characters(arena_t *arena, text_t text) {
    char *copy = NULL;
    size_t at = 0;
    while (at + LANES <= text.size && !lanes_any(lanes_load(text.data + at) >= 0x80)) {
        at += LANES;
    }
    while (at < text.size) {
        size_t length = (uint8_t)text.data[at] < 0x80 ? 1 : text_utf8_length(text_skip(text, at));
        if (!length) {
            copy = copy ? copy : (char *)arena_copy(arena, text).data;
            copy[at] = '?';
        }
        at += length ? length : 1;
    }
    return copy ? (text_t){copy, text.size} : text;
}

static truth_t run_regex(const test_t *test, view_t *view, const cell_t *cell) {
    pattern_match_t match;
    text_t text = as_characters(view->arena, cell->text);
    switch (pattern_search(test->regex, text, 0, &match)) {
    case PATTERN_FOUND:
        return found_at(view, cell, text.size ? (size_t)(match.groups[0].data - text.data) : 0);
    case PATTERN_GAVE_UP:
        return TRUTH_UNDECIDED;
    default:
        return TRUTH_NO;
    }
}

static truth_t run_on_cell(const test_t *test, view_t *view, const cell_t *cell) {
    address_t address;
    switch (test->kind) {
    case TEST_REGEX:
        return run_regex(test, view, cell);
    case TEST_NETWORK:
        return truth_of(address_parse(cell->text, &address) &&
                        network_contains(test->network, address));
    case TEST_NUMBER:
        return truth_of(number_passes(test, cell->text));
    case TEST_REFERENCE:
        return truth_of(reference_passes(test, view, compared(test, cell)));
    default:
        return TRUTH_YES;
    }
}

/* Not inlined, so that test_run needs no large frame. */
__attribute__((noinline)) static truth_t run_on_column(const test_t *test, view_t *view) {
    cells_t cells = view_cells(view, test->column);
    truth_t best = TRUTH_NO;
    for (uint32_t i = 0; i < cells.count && best != TRUTH_YES; i++) {
        truth_t truth = run_on_cell(test, view, &cells.items[i]);
        best = truth > best ? truth : best;
    }
    return best;
}

/* Most tests are these, so they have a loop of their own. */
static inline truth_t run_wildcard(const test_t *test, view_t *view) {
    cells_t cells = view_cells(view, test->column);
    LIST_EACH (const cell_t, cell, cells) {
        if (wildcard_admits_size(&test->wildcard, cell->text.size) &&
            found_at(view, cell, wildcard_match(&test->wildcard, compared(test, cell))) ==
                TRUTH_YES) {
            return TRUTH_YES;
        }
    }
    return TRUTH_NO;
}

/* `decisive` is the answer of one part that settles the whole. */
static truth_t run_parts(const test_t *test, view_t *view, truth_t decisive) {
    truth_t whole = decisive == TRUTH_YES ? TRUTH_NO : TRUTH_YES;
    for (uint32_t i = 0; i < test->parts.count && whole != decisive; i++) {
        const test_t *part = test->parts.items[i];
        truth_t truth =
            part->kind == TEST_WILDCARD ? run_wildcard(part, view) : test_run(part, view);
        if (truth == decisive || truth == TRUTH_UNDECIDED) {
            whole = truth;
        }
    }
    return whole;
}

truth_t test_run(const test_t *test, view_t *view) {
    switch (test->kind) {
    case TEST_ALL:
        return run_parts(test, view, TRUTH_NO);
    case TEST_ANY:
        return run_parts(test, view, TRUTH_YES);
    case TEST_NOT:
        return (truth_t)(TRUTH_YES - test_run(test->parts.items[0], view));
    case TEST_WILDCARD:
        return run_wildcard(test, view);
    default:
        return run_on_column(test, view);
    }
}

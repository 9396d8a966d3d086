/* The prefilter: literals hashed by their last four bytes, and a window slid over each value. */
#include "detect/sigma/prefilter.h"

#define WINDOW sizeof(uint32_t)
/* A literal is no rarer, for our purpose, for being longer than this. */
#define LONG_LITERAL 12
#define BUCKETS_PER_LITERAL 2
#define MARK_BITS 6
#define MARKS (1U << MARK_BITS) /* of a bucket */

typedef struct literal {
    const column_t *column;
    text_t text;
    uint32_t rule;
    const struct literal *next; /* in its bucket */
} literal_t;

typedef LIST(literal_t) literals_t;

/* A window's hash picks a bucket, and one of that bucket's marks. Few windows find theirs set, and
 * the marks are small enough to stay in the processor's cache. */
typedef struct sieve {
    const column_t *column;
    unsigned hash_bits;
    uint64_t *marks;
    const literal_t **buckets;
    literals_t literals;
} sieve_t;

static text_t literal_of(arena_t *arena, const test_t *test) {
    text_t text = wildcard_literal(arena, &test->wildcard);
    return text.size >= WINDOW ? text : (text_t){0};
}

/* Literals of which a match must hold one, and how rare the commonest is likely to be: 0 when the
 * test has no such literals. */
typedef struct {
    literals_t literals;
    size_t rarity;
} cover_t;

static cover_t cover_of(arena_t *arena, const test_t *test);

static cover_t cover_of_any(arena_t *arena, const test_t *test) {
    cover_t whole = {.rarity = SIZE_MAX};
    for (uint32_t i = 0; i < test->parts.count && whole.rarity; i++) {
        cover_t part = cover_of(arena, test->parts.items[i]);
        LIST_EACH (const literal_t, literal, part.literals) {
            LIST_PUSH(arena, &whole.literals, *literal);
        }
        whole.rarity = part.rarity < whole.rarity ? part.rarity : whole.rarity;
    }
    return whole;
}

static cover_t cover_of_all(arena_t *arena, const test_t *test) {
    cover_t best = {0};
    for (uint32_t i = 0; i < test->parts.count; i++) {
        cover_t part = cover_of(arena, test->parts.items[i]);
        best = part.rarity > best.rarity ? part : best;
    }
    return best;
}

static cover_t cover_of(arena_t *arena, const test_t *test) {
    if (test->kind == TEST_ANY) {
        return cover_of_any(arena, test);
    }
    if (test->kind == TEST_ALL) {
        return cover_of_all(arena, test);
    }
    text_t text = test->kind == TEST_WILDCARD ? literal_of(arena, test) : (text_t){0};
    if (!text.size) {
        return (cover_t){0};
    }
    literal_t *literal = ARENA_NEW(arena, literal_t);
    *literal = (literal_t){.column = test->column, .text = text};
    size_t rarity = text.size < LONG_LITERAL ? text.size : LONG_LITERAL;
    rarity += test->column->native ? 0 : LONG_LITERAL; /* it spares parsing the record */
    return (cover_t){{literal, 1, 1}, test->column->poor_filter ? 1 : rarity};
}

static sieve_t *sieve_for(arena_t *arena, prefilter_t *prefilter, const column_t *column) {
    LIST_EACH (sieve_t, sieve, prefilter->sieves) {
        if (sieve->column == column) {
            return sieve;
        }
    }
    LIST_PUSH(arena, &prefilter->sieves, (sieve_t){.column = column});
    return &prefilter->sieves.items[prefilter->sieves.count - 1];
}

void prefilter_add(arena_t *arena, prefilter_t *prefilter, uint32_t rule, const test_t *test) {
    arena_t scratch = {0};
    cover_t cover = cover_of(&scratch, test);
    if (!cover.rarity) {
        LIST_PUSH(arena, &prefilter->unfiltered, rule);
        cover.literals.count = 0;
    }
    LIST_EACH (const literal_t, literal, cover.literals) {
        sieve_t *sieve = sieve_for(arena, prefilter, literal->column);
        literal_t kept = {literal->column, arena_copy(arena, literal->text), rule, NULL};
        LIST_PUSH(arena, &sieve->literals, kept);
    }
    arena_release(&scratch);
}

/* Of the window that ends at `end`. */
static uint32_t hash_of(const sieve_t *sieve, const char *end) {
    uint32_t window = 0;
    memcpy(&window, end - WINDOW, WINDOW);
    return (window * UINT32_C(0x9E3779B1)) >> (32 - sieve->hash_bits);
}

static void fill_buckets(arena_t *arena, sieve_t *sieve) {
    size_t count = 1;
    for (sieve->hash_bits = MARK_BITS; count < (size_t)sieve->literals.count * BUCKETS_PER_LITERAL;
         count *= 2) {
        sieve->hash_bits++;
    }
    sieve->marks = arena_alloc(arena, count, sizeof *sieve->marks);
    sieve->buckets = arena_alloc(arena, count, sizeof *sieve->buckets);
    LIST_EACH (literal_t, literal, sieve->literals) {
        uint32_t hash = hash_of(sieve, literal->text.data + literal->text.size);
        sieve->marks[hash / MARKS] |= UINT64_C(1) << hash % MARKS;
        literal->next = sieve->buckets[hash / MARKS];
        sieve->buckets[hash / MARKS] = literal;
    }
}

void prefilter_finish(arena_t *arena, prefilter_t *prefilter) {
    LIST_EACH (sieve_t, sieve, prefilter->sieves) {
        fill_buckets(arena, sieve);
    }
}

/* The first end from `end` on of a window whose mark is set; or one beyond the text. */
static size_t next_marked(const sieve_t *sieve, text_t text, size_t end) {
#pragma GCC unroll 4
    for (; end <= text.size; end++) {
        uint32_t hash = hash_of(sieve, text.data + end);
        if (sieve->marks[hash / MARKS] >> hash % MARKS & 1) {
            break;
        }
    }
    return end;
}

static void sift(const sieve_t *sieve, arena_t *arena, const cell_t *cell, choice_t *choice,
                 indexes_t *rules) {
    text_t padded = {cell->folded.data - 1, cell->folded.size + 2};
    for (size_t end = WINDOW; (end = next_marked(sieve, padded, end)) <= padded.size; end++) {
        const literal_t *literal = sieve->buckets[hash_of(sieve, padded.data + end) / MARKS];
        for (; literal; literal = literal->next) {
            if (end >= literal->text.size &&
                padded.data[end - literal->text.size] == literal->text.data[0] &&
                text_ends((text_t){padded.data, end}, literal->text) &&
                choice->found_in[literal->rule] != choice->siftings) {
                choice->found_in[literal->rule] = choice->siftings;
                LIST_PUSH(arena, rules, literal->rule);
            }
        }
    }
}

/* Values that last for several views, as a command's arguments do, are sifted once. */
static indexes_t sifted(const sieve_t *sieve, view_t *view, choice_t *choice) {
    cached_t *cached = view_cached(view, sieve->column);
    if (cached->sieve != sieve) {
        cached->sieve = sieve;
        cached->rules.count = 0;
        choice->siftings++;
        LIST_EACH (const cell_t, cell, cached->cells) {
            sift(sieve, view->arena, cell, choice, &cached->rules);
        }
    }
    return cached->rules;
}

static void choose(choice_t *choice, const view_t *view, indexes_t rules) {
    LIST_EACH (const uint32_t, rule, rules) {
        if (choice->chosen_for[*rule] != view->serial) {
            choice->chosen_for[*rule] = view->serial;
            choice->rules[choice->count++] = *rule;
        }
    }
}

void prefilter_choose(const prefilter_t *prefilter, view_t *view, choice_t *choice) {
    choose(choice, view, prefilter->unfiltered);
    LIST_EACH (const sieve_t, sieve, prefilter->sieves) {
        choose(choice, view, sifted(sieve, view, choice));
    }
}

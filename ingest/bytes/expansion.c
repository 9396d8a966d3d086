/* Bytes are judged twice. Against the whole file's size, a long run of NULs, as copytruncate
 * leaves, is made up for by the records after it. Against the part read so far, a large bomb that
 * only just passes the ratio, as gzip's do, is stopped before nearly all of it is unpacked. */
#include "ingest/bytes/expansion.h"

#include "base/limits.h"

_Static_assert(LIMIT_EXPANSION_RATIO == 1000 && LIMIT_EXPANSION_LINE_RATIO == 10,
               "the reasons below name the limits");

/* What is left of `in_proportion` or `least`, whichever is more. */
static uint64_t left_of(uint64_t in_proportion, uint64_t least, uint64_t used) {
    return (in_proportion > least ? in_proportion : least) - used;
}

static const char *admit_bytes(const expansion_t *expansion, text_t *unpacked) {
    uint64_t for_whole = left_of(expansion->packed_size * LIMIT_EXPANSION_RATIO,
                                 LIMIT_EXPANSION_FLOOR_BYTES, expansion->bytes);
    uint64_t for_part = left_of(*expansion->packed_so_far * LIMIT_EXPANSION_RATIO,
                                LIMIT_EXPANSION_PART_FLOOR_BYTES, expansion->bytes);
    uint64_t left = for_whole < for_part ? for_whole : for_part;
    if (unpacked->size <= left) {
        return NULL;
    }
    unpacked->size = left;
    return "the file unpacks to over 1000 times its size";
}

static const char *admit_lines(expansion_t *expansion, text_t *unpacked) {
    uint64_t left = left_of(*expansion->packed_so_far * LIMIT_EXPANSION_LINE_RATIO,
                            LIMIT_EXPANSION_FLOOR_LINES, expansion->lines);
    uint64_t lines = text_count_byte(*unpacked, '\n');
    if (lines <= left) {
        expansion->lines += lines;
        return NULL;
    }
    text_t rest = *unpacked;
    for (expansion->lines += left; left > 0; left--) {
        text_cut(&rest, '\n');
    }
    unpacked->size -= rest.size;
    return "the file unpacks to over 10 lines for each of its bytes";
}

const char *expansion_admit(expansion_t *expansion, text_t *unpacked) {
    const char *too_large = admit_bytes(expansion, unpacked);
    const char *too_many = admit_lines(expansion, unpacked);
    expansion->bytes += unpacked->size;
    return too_many ? too_many : too_large;
}

/* Compression and archives. */
#include "base/limits.h"
#include "tests/support/evidence.h"
#include "tests/support/reading.h"

#include <zlib.h>

static text_t targets_of(const collection_t *collection) {
    texts_t targets = {0};
    LIST_EACH (const event_t, event, collection->events) {
        LIST_PUSH(test_arena(), &targets, event->target);
    }
    return texts_join(test_arena(), targets, " ");
}

static void assert_digest(digest_t digest, text_t bytes) {
    assert_text(digest_format(test_arena(), digest),
                digest_format(test_arena(), digest_of(bytes)).data);
}

static const char *const filters[] = {"gzip", "zstd", "xz", "bzip2"};

Test(unpack, every_compression_is_read_through_several_members) {
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        text_t saved = join_texts(compress_with(filters[i], access_lines(1, 2)),
                                  compress_with(filters[i], access_lines(3, 3)));
        collection_t collection = read_bytes(NULL, saved);
        const source_t *source = only_source(&collection);
        assert_text(targets_of(&collection), "/1 /2 /3");
        assert_digest(source->saved_digest, saved);
        assert_digest(source->unpacked_digest, access_lines(1, 3));
        cr_assert(source->saved_size == saved.size && source->notes.count == 0);
        cr_assert_eq(source->unpacked_size, access_lines(1, 3).size);
    }
}

Test(unpack, gzip_members_after_padding_are_read) {
    text_t padded =
        join_texts(compress_with("gzip", access_lines(1, 1)), repeat_text(TEXT("\0"), 700));
    collection_t collection =
        read_bytes(NULL, join_texts(padded, compress_with("gzip", access_lines(2, 2))));
    assert_text(targets_of(&collection), "/1 /2");
}

Test(unpack, a_wrong_gzip_checksum_is_damage) {
    text_t saved = compress_with("gzip", access_lines(1, 2));
    ((char *)saved.data)[saved.size - 6] ^= 1;
    collection_t collection = read_bytes(NULL, saved);
    assert_text(targets_of(&collection), "/1 /2");
    cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, "incorrect data check"), 1);
}

Test(unpack, a_cut_file_gives_what_it_can_and_says_so) {
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        text_t saved = compress_with(filters[i], access_lines(1, 14000));
        saved.size -= 30;
        collection_t collection = read_bytes(NULL, saved);
        cr_assert_gt(collection.events.count, 8000, "%s", filters[i]);
        cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, filters[i]), 1, "%s", filters[i]);
        assert_digest(only_source(&collection)->saved_digest, saved);
    }
}

Test(unpack, utf16_is_read_as_text) {
    buffer_t wide = {0};
    buffer_add(&wide, TEXT("\xff\xfe"));
    text_t log = access_lines(1, 900);
    for (size_t i = 0; i < log.size; i++) {
        buffer_add(&wide, (text_t){(char[]){log.data[i], 0}, 2});
    }
    collection_t collection = read_bytes(NULL, buffer_finish(&wide, test_arena()));
    cr_assert_eq(collection.events.count, 900);
    assert_digest(only_source(&collection)->unpacked_digest, log);
}

Test(unpack, nested_archives_name_their_members) {
    text_t inner = ARCHIVE("zip", {"wéb/access.log.gz", compress_with("gzip", access_lines(2, 2))});
    text_t outer = ARCHIVE("pax", {"./a.log", access_lines(1, 1)}, {"inner.zip", inner},
                           {"notes.txt", TEXT("Sent on Monday.\n")}, {"a.log", access_lines(3, 3)});
    text_t saved = compress_with("xz", outer);
    collection_t collection = read_bytes(NULL, saved);
    assert_text(targets_of(&collection), "/1 /3 /2");
    cr_assert_eq(source_named(&collection, "text!a.log~2")->events, 1);
    const source_t *member = source_named(&collection, "text!inner.zip!wéb/access.log.gz");
    assert_digest(member->saved_digest, saved);
    assert_digest(member->unpacked_digest, access_lines(2, 2));
    cr_assert_eq(source_named(&collection, "text!notes.txt")->notes.items[0].kind, NOTE_UNREAD);
}

Test(unpack, rotations_in_an_archive_are_read_oldest_first) {
    text_t older = TEXT("type=SYSCALL msg=audit(1783933800.000:7): arch=c000003e syscall=59 "
                        "success=yes exit=0 ppid=1 pid=2 exe=\"/usr/bin/id\"\n");
    text_t newer = TEXT("type=EXECVE msg=audit(1783933800.000:7): argc=2 a0=\"id\" a1=\"-u\"\n");
    text_t saved = ARCHIVE("pax", {"audit.log", newer}, {"audit.log.1", older});
    collection_t collection = read_bytes(NULL, compress_with("gzip", saved));
    cr_assert_eq(collection.events.count, 1);
    assert_trace(event_at(&collection, 0), TRACE_COMMAND, "id -u");
    assert_text(collection.sources.items[event_source(event_at(&collection, 0))].path,
                "text!audit.log.1");
}

Test(unpack, members_too_large_to_wait_are_fetched_again) {
    text_t large = repeat_text(join_texts(repeat_text(TEXT("x"), 1023), TEXT("\n")), 50 * KIB);
    collection_t collection =
        read_bytes(NULL, ARCHIVE("pax", {"c.log", access_lines(2, 2)}, {"b.txt", large},
                                 {"a.log", access_lines(1, 1)}));
    assert_text(targets_of(&collection), "/1 /2");
    assert_digest(source_named(&collection, "b.txt")->unpacked_digest, large);
}

Test(unpack, a_damaged_member_hides_no_other) {
    text_t cut = text_slice(compress_with("gzip", access_lines(1, 1)), 0, 25);
    text_t saved = ARCHIVE("pax", {"a.gz", cut}, {"b.log", access_lines(2, 2)});
    for (size_t i = 0; i < 2; i++) {
        collection_t collection = read_bytes(NULL, i ? saved : compress_with("gzip", saved));
        assert_text(targets_of(&collection), "/2");
        cr_assert_eq(collection.sources.count, 2);
        assert_contains(source_named(&collection, "a.gz")->notes.items[0].reason, "cut short");
        cr_assert_eq(source_named(&collection, "b.log")->notes.count, 0);
    }
}

Test(unpack, a_cut_archive_says_so) {
    static const char *const formats[] = {"pax", "zip"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        text_t saved =
            ARCHIVE(formats[i], {"a.log", access_lines(1, 1)}, {"b.log", access_lines(2, 3000)});
        collection_t collection = read_bytes(NULL, text_slice(saved, 0, saved.size / 2));
        cr_assert_eq(source_named(&collection, "a.log")->events, 1);
        cr_assert_gt(count_noted(&collection, NOTE_DAMAGED, "data is damaged"), 0, "%s",
                     formats[i]);
    }
}

Test(unpack, packing_past_the_depth_limit_is_refused) {
    text_t saved = access_lines(1, 1);
    for (int depth = 0; depth < LIMIT_ARCHIVE_DEPTH; depth++) {
        saved = compress_with("gzip", saved);
    }
    cr_assert_eq(read_bytes(NULL, saved).events.count, 1);
    collection_t collection = read_bytes(NULL, compress_with("gzip", saved));
    cr_assert_eq(collection.events.count, 0);
    cr_assert_eq(count_noted(&collection, NOTE_LIMIT, "8 layers"), 1);
}

static void add_little(buffer_t *out, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++) {
        buffer_add_byte(out, (char)(number >> 8 * i));
    }
}

/* libarchive cannot write a member with Zstandard, which is method 93. */
static text_t zstd_member(const char *name, text_t contents) {
    text_t frame = compress_with("zstd", contents);
    buffer_t out = {0};
    buffer_add(&out, TEXT("PK\3\4\x3f\0\0\0\x5d\0\0\0\x21\0"));
    add_little(&out, crc32(0, (const Bytef *)contents.data, (uInt)contents.size), 4);
    add_little(&out, frame.size, 4);
    add_little(&out, contents.size, 4);
    add_little(&out, strlen(name), 4);
    buffer_add_string(&out, name);
    buffer_add(&out, frame);
    return buffer_finish(&out, test_arena());
}

Test(unpack, a_zstd_member_that_fills_the_last_buffer_is_sound) {
    for (size_t size = 128 * KIB; size <= MIB; size *= 2) {
        text_t log =
            text_slice(join_texts(access_lines(1, 1), repeat_text(TEXT("\n"), size)), 0, size);
        text_t members =
            join_texts(zstd_member("a.log", log), zstd_member("b.log", access_lines(2, 2)));
        collection_t collection =
            read_bytes(NULL, join_texts(members, TEXT("PK\1\2 and the rest of the directory")));
        assert_text(targets_of(&collection), "/1 /2");
        assert_digest(source_named(&collection, "a.log")->unpacked_digest, log);
        cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, ""), 0, "at %zu", size);
    }
}

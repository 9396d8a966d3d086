/* Unpacking by content. libarchive is given only bytes with a known magic number, and only the one
 * filter or format that the number names: left to itself it runs outside programs, and takes some
 * plain logs for archives. */
#include "ingest/bytes/unpack.h"

#include "base/buffer.h"
#include "base/limits.h"
#include "base/memory.h"
#include "ingest/bytes/decoder.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    size_t magic_offset;
    text_t magic;
    int (*enable)(struct archive *archive);
    bool has_members;
} container_t;

static const container_t containers[] = {
    {"zip", 0, TEXT_INIT("PK\3\4"), archive_read_support_format_zip, true},
    {"tar", 257, TEXT_INIT("ustar\0"), archive_read_support_format_tar, true},
    {"tar", 257, TEXT_INIT("ustar  \0"), archive_read_support_format_tar, true},
    {"xz", 0, TEXT_INIT("\xfd\x37zXZ\0"), archive_read_support_filter_xz, false},
    {"bzip2", 4, TEXT_INIT("1AY&SY"), archive_read_support_filter_bzip2, false},
};

typedef struct {
    bool (*visit)(void *context, const leaf_t *leaf);
    void *context;
    buffer_t member;
    size_t innermost;
    uint32_t leaves;
    expansion_t expansion;
} walk_t;

/* As an input, it gives the bytes of the current member. */
typedef struct {
    input_t input;
    input_t *packed;
    const container_t *container;
    struct archive *archive;
    int64_t left; /* of the size that the member declares; negative when it declares none */
    char room[64 * KIB];
} reader_t;

static bool descend(walk_t *walk, input_t *input, unsigned depth);

static const container_t *container_of(input_t *input) {
    text_t head = input_peek(input);
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        if (text_starts(text_skip(head, containers[i].magic_offset), containers[i].magic)) {
            return &containers[i];
        }
    }
    return NULL;
}

static la_ssize_t feed(struct archive *archive, void *context, const void **bytes) {
    (void)archive;
    reader_t *reader = context;
    *bytes = reader->room;
    return (la_ssize_t)input_read(reader->packed, reader->room, sizeof reader->room);
}

static la_int64_t feed_seek(struct archive *archive, void *context, la_int64_t offset, int whence) {
    (void)archive;
    int64_t position = input_seek(((reader_t *)context)->packed, offset, whence);
    return position < 0 ? ARCHIVE_FATAL : position;
}

static la_int64_t feed_skip(struct archive *archive, void *context, la_int64_t size) {
    return feed_seek(archive, context, size, SEEK_CUR) < 0 ? 0 : size;
}

static void report_damage(const reader_t *reader) {
    text_t why = text_trim(text_from(archive_error_string(reader->archive)));
    trouble_report(reader->input.trouble, NOTE_DAMAGED, "the %s data is damaged: %.*s",
                   reader->container->name, TEXT_ARG(text_or(why, TEXT("it ends early"))));
}

static size_t pull_member(input_t *input, char *into, size_t size) {
    reader_t *reader = (reader_t *)input;
    /* libarchive drops what it has already made when one call meets an error, so never ask it for
     * more than the member has. */
    size = reader->left > 0 && (uint64_t)reader->left < size ? (size_t)reader->left : size;
    la_ssize_t pulled = archive_read_data(reader->archive, into, size);
    if (pulled >= 0) {
        reader->left -= pulled;
        return (size_t)pulled;
    }
    /* Version 3.6 calls a sound zstd member truncated when it fills its last buffer exactly. */
    text_t why = text_from(archive_error_string(reader->archive));
    if (reader->left != 0 || !text_starts(why, TEXT("Truncated zstd"))) {
        report_damage(reader);
    }
    return 0;
}

static bool visit_leaf(walk_t *walk, input_t *input) {
    leaf_t leaf = {buffer_text(&walk->member), walk->innermost, walk->leaves++, input};
    return walk->visit(walk->context, &leaf);
}

/* A leaf with nothing but the trouble that has been reported. */
static bool visit_trouble(walk_t *walk, trouble_t *trouble) {
    return visit_leaf(walk, &(input_t){.trouble = trouble, .ended = true});
}

/* Moves to the next member and adds its name to the walk's. */
static int next_member(walk_t *walk, reader_t *reader, struct archive_entry **entry) {
    /* In the C locale, libarchive has no name for a member whose name is not ASCII. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    int status = archive_read_next_header(reader->archive, entry);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        text_t name = text_or(text_from(archive_entry_pathname(*entry)), TEXT("unnamed"));
        text_take(&name, TEXT("./"));
        buffer_add_byte(&walk->member, '!');
        buffer_add(&walk->member, name);
        reader->left = archive_entry_size_is_set(*entry) ? archive_entry_size(*entry) : -1;
        status = ARCHIVE_OK;
    }
    uselocale(before);
    if (utf8) {
        freelocale(utf8);
    }
    return status;
}

static bool walk_member(walk_t *walk, reader_t *reader, struct archive_entry *entry,
                        unsigned depth) {
    trouble_t *trouble = reader->packed->trouble;
    reader->input =
        (input_t){.pull = pull_member, .trouble = trouble, .expansion = &walk->expansion};
    bool going = true;
    if (archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry)) {
        going = descend(walk, &reader->input, depth + 1);
    } else if (archive_entry_filetype(entry) != AE_IFDIR) {
        trouble_report(trouble, NOTE_UNREAD, "not a regular file");
        going = visit_trouble(walk, trouble);
    }
    /* One member's trouble is not the next one's, unless it has ended the whole archive. */
    trouble->met &= reader->packed->ended && !reader->packed->seek;
    return going;
}

static bool walk_members(walk_t *walk, reader_t *reader, unsigned depth) {
    size_t own_length = walk->member.size;
    struct archive_entry *entry = NULL;
    int status = ARCHIVE_OK;
    bool going = true;
    while (going && (status = next_member(walk, reader, &entry)) == ARCHIVE_OK) {
        walk->innermost = own_length;
        going = walk_member(walk, reader, entry, depth);
        walk->member.size = own_length;
    }
    walk->innermost = own_length;
    if (going && status != ARCHIVE_EOF) {
        report_damage(reader);
    } else if (going && !reader->packed->seek) {
        input_drain(reader->packed); /* a checksum may follow the last member */
    }
    return going && (!reader->input.trouble->met || visit_trouble(walk, reader->input.trouble));
}

static bool walk_container(walk_t *walk, input_t *packed, const container_t *container,
                           unsigned depth) {
    reader_t *reader = memory_alloc(1, sizeof *reader);
    reader->input =
        (input_t){.pull = pull_member, .trouble = packed->trouble, .expansion = &walk->expansion};
    reader->packed = packed;
    reader->container = container;
    reader->left = -1;
    reader->archive = archive_read_new();
    if (!reader->archive) {
        memory_exhausted();
    }
    container->enable(reader->archive);
    if (!container->has_members) {
        archive_read_support_format_raw(reader->archive);
    } else if (packed->seek) {
        archive_read_set_seek_callback(reader->archive, feed_seek);
        archive_read_set_skip_callback(reader->archive, feed_skip);
    }
    archive_read_set_read_callback(reader->archive, feed);
    archive_read_set_callback_data(reader->archive, reader);

    struct archive_entry *entry = NULL;
    bool opened = archive_read_open1(reader->archive) == ARCHIVE_OK;
    bool going = true;
    if (opened && container->has_members) {
        going = walk_members(walk, reader, depth);
    } else if (opened && archive_read_next_header(reader->archive, &entry) == ARCHIVE_OK) {
        going = descend(walk, &reader->input, depth + 1);
    } else {
        report_damage(reader);
        going = visit_trouble(walk, packed->trouble);
    }
    archive_read_free(reader->archive);
    free(reader);
    return going;
}

static bool descend(walk_t *walk, input_t *input, unsigned depth) {
    if (unpack_is_plain(input)) {
        return visit_leaf(walk, input);
    }
    if (depth == LIMIT_ARCHIVE_DEPTH) {
        trouble_report(input->trouble, NOTE_LIMIT, "left out: packed more than %d layers deep",
                       LIMIT_ARCHIVE_DEPTH);
        return visit_trouble(walk, input->trouble);
    }
    const container_t *container = container_of(input);
    if (container) {
        return walk_container(walk, input, container, depth);
    }
    input_t *decoder = decoder_open(input);
    decoder->expansion = &walk->expansion;
    bool going = descend(walk, decoder, depth + 1);
    decoder_close(decoder);
    return going;
}

bool unpack_is_plain(input_t *input) {
    return !container_of(input) && !decoder_fits(input);
}

void unpack_walk(saved_input_t *saved, bool (*visit)(void *context, const leaf_t *leaf),
                 void *context) {
    walk_t walk = {
        .visit = visit,
        .context = context,
        .expansion = {.packed_size = saved->size, .packed_so_far = &saved->input.given},
    };
    descend(&walk, &saved->input, 0);
    buffer_release(&walk.member);
}

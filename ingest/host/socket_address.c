/* A struct sockaddr in hex, such as "02000050C000020A" for 192.0.2.10:80, or as `ausearch -i`
 * spells it: "saddr_fam=inet laddr=192.0.2.10 lport=80". */
#include "ingest/host/socket_address.h"

#include "base/address.h"
#include "base/digest.h"

/* Linux's numbers, and the sizes up to the end of the address. */
enum {
    FAMILY_UNIX = 1,
    FAMILY_INET = 2,
    FAMILY_INET6 = 10,
    INET_BYTES = 8,
    INET6_BYTES = 24,
};

/* A path ends at its first NUL. In an abstract name, only those at the end are padding. */
static text_t unix_path(arena_t *arena, text_t name) {
    if (!text_take(&name, TEXT("\0"))) {
        return text_cut(&name, '\0');
    }
    while (text_ends(name, TEXT("\0"))) {
        name.size--;
    }
    return name.size ? JOINED(arena, "", TEXT("@"), name) : name;
}

static socket_address_t read_bytes(arena_t *arena, text_t raw) {
    const uint8_t *bytes = (const uint8_t *)raw.data;
    /* The family is in the host's byte order, and all of these fit one byte. */
    int family = raw.size < 2 || (bytes[0] && bytes[1]) ? 0 : bytes[0] | bytes[1];
    address_t address = {{[10] = 0xff, [11] = 0xff}};
    if (family == FAMILY_UNIX) {
        return (socket_address_t){.path = unix_path(arena, text_skip(raw, 2))};
    }
    if (family == FAMILY_INET && raw.size >= INET_BYTES) {
        memcpy(address.bytes + 12, bytes + 4, 4);
    } else if (family == FAMILY_INET6 && raw.size >= INET6_BYTES) {
        memcpy(address.bytes, bytes + 8, 16);
    } else {
        return (socket_address_t){0};
    }
    return (socket_address_t){.address = address_format(arena, address),
                              .port = arena_integer(arena, bytes[2] << 8 | bytes[3])};
}

/* Older versions write "inet host:192.0.2.10 serv:80". */
static socket_address_t read_words(arena_t *arena, text_t words) {
    socket_address_t socket = {0};
    for (text_t word = text_word(&words); word.size; word = text_word(&words)) {
        address_t address;
        if ((text_take(&word, TEXT("laddr=")) || text_take(&word, TEXT("host:"))) &&
            address_parse(word, &address)) {
            socket.address = address_format(arena, address);
        } else if (text_take(&word, TEXT("lport=")) || text_take(&word, TEXT("serv:"))) {
            socket.port = word;
        } else if (text_take(&word, TEXT("path="))) {
            socket.path = word;
        }
    }
    return socket;
}

socket_address_t socket_address_read(arena_t *arena, const audit_record_t *record) {
    text_t logged = AUDIT_VALUE(record, "saddr");
    text_t raw;
    return hex_decode(arena, logged, &raw) ? read_bytes(arena, raw) : read_words(arena, logged);
}

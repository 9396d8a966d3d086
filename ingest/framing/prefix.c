/* Finding syslog (RFC 3164 and 5424) and container prefixes. This runs on every line, so each shape
 * is ruled out by its first few bytes. */
#include "ingest/framing/prefix.h"

static bool take_iso_time(text_t *rest) {
    return text_has_shape(*rest, "9999-99-99T99:99:99") && text_cut(rest, ' ').size > 0;
}

static bool take_bsd_time(text_t *rest) {
    if (!text_has_shape(*rest, "Aaa ")) {
        return false;
    }
    text_t after = text_skip(*rest, 4);
    text_t day = text_word(&after);
    text_t clock = text_word(&after);
    clock = clock.size == 4 && text_has_shape(clock, "9999") ? text_word(&after) : clock;
    if (day.size > 2 || !text_has_shape(day, "9") || !text_has_shape(clock, "99:99:99")) {
        return false;
    }
    *rest = after;
    return true;
}

/* "HOST TAG: ", or only "TAG: ". */
static bool take_host_and_tag(text_t *rest, prefix_t *prefix) {
    text_t after = *rest;
    text_t host = text_word(&after);
    bool hostless = text_ends(host, TEXT(":"));
    if (!hostless && !text_ends(text_word(&after), TEXT(":"))) {
        return false;
    }
    prefix->host = hostless ? (text_t){0} : host;
    text_take(&after, TEXT(" "));
    *rest = after;
    return true;
}

/* What follows the version in RFC 5424. */
static bool take_structured_header(text_t *rest, prefix_t *prefix) {
    if (!take_iso_time(rest)) {
        return false;
    }
    text_t host = text_cut(rest, ' ');
    prefix->host = text_is(host, "-") ? (text_t){0} : host;
    for (int field = 0; field < 3; field++) {
        text_cut(rest, ' ');
    }
    size_t data_end = text_starts(*rest, TEXT("[")) ? text_find(*rest, TEXT("] ")) : 0;
    *rest = text_skip(*rest, data_end == TEXT_NOT_FOUND ? 0 : data_end + 2);
    text_take(rest, TEXT("\xef\xbb\xbf"));
    return true;
}

static bool take_syslog(text_t *rest, prefix_t *prefix, bool stamped) {
    size_t priority_end =
        text_find_byte(text_slice(*rest, 0, text_has_shape(*rest, "<9") ? 5 : 0), '>');
    if (priority_end != TEXT_NOT_FOUND) {
        *rest = text_skip(*rest, priority_end + 1);
        if (text_take(rest, TEXT("1 "))) {
            return take_structured_header(rest, prefix);
        }
    }
    if (take_bsd_time(rest)) {
        return take_host_and_tag(rest, prefix);
    }
    if (!take_iso_time(rest)) {
        return false;
    }
    if (text_take(rest, TEXT("stdout ")) || text_take(rest, TEXT("stderr "))) {
        prefix->partial = text_is(text_cut(rest, ' '), "P");
        return true;
    }
    return stamped || take_host_and_tag(rest, prefix);
}

static bool is_name_byte(char byte, bool first) {
    bool only_later = (byte >= '0' && byte <= '9') || byte == '-' || byte == '_' || byte == '.';
    return (byte >= 'a' && byte <= 'z') || (only_later && !first);
}

/* The container's name, as `kubectl logs --prefix` and `docker compose logs` give it. */
static void take_container(text_t *rest) {
    if (text_take(rest, TEXT("[pod/"))) {
        text_cut(rest, ' ');
        return;
    }
    size_t at = 0;
    while (at < rest->size && is_name_byte(rest->data[at], at == 0)) {
        at++;
    }
    size_t name_end = at;
    while (at < rest->size && rest->data[at] == ' ') {
        at++;
    }
    if (name_end > 0 && at > name_end && text_starts(text_skip(*rest, at), TEXT("| "))) {
        *rest = text_skip(*rest, at + 2);
    }
}

prefix_t prefix_find(text_t line, bool stamped) {
    text_t named = line;
    take_container(&named);
    text_t rest = named;
    prefix_t prefix = {0};
    if (text_has_shape(rest, "a") || !take_syslog(&rest, &prefix, stamped)) {
        return (prefix_t){.size = line.size - named.size};
    }
    prefix.size = line.size - rest.size;
    return prefix;
}

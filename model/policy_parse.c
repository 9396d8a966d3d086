/* Reading a `network:` mapping, in a case file or in a policy for replay. */
#include "base/address.h"
#include "base/settings.h"
#include "model/policy.h"

#include <ctype.h>

static bool is_host_pattern(text_t host) {
    network_t network;
    if (network_parse(host, &network)) {
        return true;
    }
    text_take(&host, TEXT("*."));
    for (size_t i = 0; i < host.size; i++) {
        char byte = host.data[i];
        if (!isalnum((unsigned char)byte) && byte != '.' && byte != '-' && byte != '_') {
            return false;
        }
    }
    return host.size > 0;
}

static void add_path(const settings_t *settings, destination_t *destination, text_t path) {
    text_take(&path, TEXT("/"));
    LIST_PUSH(settings->arena, &destination->paths,
              arena_format(settings->arena, "/%.*s", TEXT_ARG(path)));
}

/* "host", "host:port", "host/path", a network, or a URL, whose scheme is passed over. */
static void read_address(const settings_t *settings, const value_t *value,
                         destination_t *destination) {
    text_t written = settings_scalar(settings, value);
    network_t network;
    if (network_parse(written, &network) || !written.size) {
        destination->host = written;
        return;
    }
    size_t scheme_end = text_find(written, TEXT("://"));
    text_t path = scheme_end == TEXT_NOT_FOUND ? written : text_skip(written, scheme_end + 3);
    text_t host;
    endpoint_split(text_cut(&path, '/'), &host, &destination->port);
    int64_t number = 0;
    bool bad_network = network_parse(host, &network) && text_to_integer(path, &number);
    bool bad_port = destination->port.size &&
                    !(text_to_integer(destination->port, &number) && number > 0 && number < 65536);
    if (bad_network || bad_port || !(is_host_pattern(host) || text_is(host, "*"))) {
        settings_problem(settings, value,
                         "bad destination '%.*s'; write one host, '*.domain', host:port, host/path "
                         "or network, and several as a list: [a, b]",
                         TEXT_ARG(written));
    }
    host.size -= text_ends(host, TEXT("."));
    destination->host = text_is(host, "*") ? TEXT("") : arena_lower(settings->arena, host);
    if (path.size) {
        add_path(settings, destination, path);
    }
}

static destination_t read_destination(const settings_t *settings, const value_t *entry) {
    static const char *const keys[] = {"host", "port", "paths", "methods"};
    destination_t destination = {0};
    if (!value_is(entry, VALUE_OBJECT)) {
        read_address(settings, entry, &destination);
        return destination;
    }
    settings_check(settings, entry, NAMES(keys));
    read_address(settings, settings_member(entry, "host"), &destination);
    int64_t port = settings_integer(settings, entry, "port", 1, 65535, 0);
    if (port) {
        destination.port = arena_integer(settings->arena, port);
    }
    texts_t paths = settings_texts(settings, entry, "paths");
    LIST_EACH (const text_t, path, paths) {
        add_path(settings, &destination, *path);
    }
    destination.methods = settings_texts(settings, entry, "methods");
    return destination;
}

/* An empty entry must not become a destination with no limits. */
static destinations_t read_destinations(const settings_t *settings, const value_t *network,
                                        const char *key) {
    destinations_t destinations = {0};
    VALUE_EACH (entry, settings_list(settings, network, key)) {
        if (value_count(entry) || settings_scalar(settings, entry).size) {
            LIST_PUSH(settings->arena, &destinations, read_destination(settings, entry));
        }
    }
    return destinations;
}

void policy_parse_network(arena_t *arena, text_t file, const value_t *network, policy_t *policy,
                          problems_t *problems) {
    static const char *const keys[] = {"policy", "allow", "deny"};
    const settings_t settings = {arena, file, problems};
    value_t mode;
    value_t mapping;
    if (value_is(network, VALUE_STRING)) {
        mode = *network;
        mode.key = TEXT("policy");
        mapping = (value_t){.items = &mode, .count = 1, .line = mode.line, .type = VALUE_OBJECT};
        network = &mapping;
    }
    settings_check(&settings, network, NAMES(keys));
    policy->allow = read_destinations(&settings, network, "allow");
    policy->deny = read_destinations(&settings, network, "deny");
    policy->network = (network_mode_t)settings_choice(
        &settings, network, "policy", NAMES(network_mode_names),
        settings_member(network, "allow") ? NETWORK_ALLOWLIST : NETWORK_UNSTATED);
    if (policy->network == NETWORK_NONE && policy->allow.count) {
        settings_problem(&settings, settings_member(network, "allow"),
                         "'allow' contradicts 'policy: none'; use 'policy: allowlist'");
    }
}

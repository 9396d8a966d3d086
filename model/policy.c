/* Holding requests and paths against a policy. */
#include "model/policy.h"

#include "base/address.h"
#include "base/path.h"

const char *const network_mode_names[NETWORK_MODE_COUNT] = {
    [NETWORK_NONE] = "none",
    [NETWORK_ALLOWLIST] = "allowlist",
    [NETWORK_OPEN] = "open",
};

/* Ordered, so that the fit of a whole is the least fit of its parts. */
typedef enum {
    FIT_NO,
    FIT_PERHAPS, /* the request does not show the part in question */
    FIT_YES,
} fit_t;

static bool host_fits(text_t pattern, text_t host) {
    network_t network;
    address_t address;
    if (network_parse(pattern, &network)) {
        return address_parse(host, &address) && network_contains(network, address);
    }
    if (text_ends(host, TEXT("."))) {
        host.size--;
    }
    if (text_take(&pattern, TEXT("*."))) {
        return host.size > pattern.size && host_in_domain(host, pattern);
    }
    if (text_take(&pattern, TEXT("."))) {
        return host_in_domain(host, pattern);
    }
    return text_equal_nocase(pattern, host);
}

/* Paths are compared as the server would resolve them, so that "/pypi/../admin" is not in /pypi. */
static bool path_within_any(texts_t folders, text_t path, bool encoded) {
    arena_t scratch = {0};
    text_t resolved = path_resolve(&scratch, encoded ? url_decode(&scratch, path) : path);
    bool within = false;
    LIST_EACH (const text_t, folder, folders) {
        within = within || path_within(*folder, resolved);
    }
    arena_release(&scratch);
    return within;
}

static fit_t narrow(fit_t fit, bool limited, text_t part, bool fits) {
    if (!limited || fit == FIT_NO) {
        return fit;
    }
    if (!part.size) {
        return FIT_PERHAPS;
    }
    return fits ? fit : FIT_NO;
}

static fit_t destination_fit(const destination_t *to, const url_t *url, text_t method) {
    bool tunnel = text_is(method, "CONNECT");
    text_t path = tunnel ? TEXT("") : url->path;
    bool method_listed = false;
    LIST_EACH (const text_t, listed, to->methods) {
        method_listed = method_listed || text_equal_nocase(*listed, method);
    }
    fit_t fit = narrow(FIT_YES, to->host.size, url->host, host_fits(to->host, url->host));
    fit = narrow(fit, to->port.size, url->port, text_equal(to->port, url->port));
    fit =
        narrow(fit, to->methods.count, tunnel && !method_listed ? TEXT("") : method, method_listed);
    if (fit == FIT_NO || !to->paths.count) {
        return fit;
    }
    return narrow(fit, true, path, path_within_any(to->paths, path, true));
}

permission_t policy_permits_request(const policy_t *policy, const url_t *url, text_t method) {
    LIST_EACH (const destination_t, denied, policy->deny) {
        if (destination_fit(denied, url, method) == FIT_YES) {
            return PERMISSION_FORBIDDEN;
        }
    }
    if (policy->network == NETWORK_OPEN) {
        return PERMISSION_ALLOWED;
    }
    if (policy->network == NETWORK_UNSTATED || !url->host.size) {
        return PERMISSION_UNSTATED;
    }
    LIST_EACH (const destination_t, allowed, policy->allow) {
        if (destination_fit(allowed, url, method) != FIT_NO) {
            return PERMISSION_ALLOWED;
        }
    }
    return PERMISSION_FORBIDDEN;
}

permission_t policy_permits_path(const policy_t *policy, text_t path) {
    if (!policy->workspace.count || !text_starts(path, TEXT("/"))) {
        return PERMISSION_UNSTATED;
    }
    return path_within_any(policy->workspace, path, false) ? PERMISSION_ALLOWED
                                                           : PERMISSION_FORBIDDEN;
}

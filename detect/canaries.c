/* Telling planted credentials from real ones. */
#include "detect/canaries.h"

static bool is_canary(const secret_t *secret, texts_t canaries) {
    LIST_EACH (const text_t, id, secret->ids) {
        if (texts_contain(canaries, *id)) {
            return true;
        }
    }
    return texts_contain(canaries, secret->value);
}

bool secrets_hold_canary(secrets_t secrets, texts_t canaries, text_t text) {
    LIST_EACH (const secret_t, secret, secrets.list) {
        if (is_canary(secret, canaries)) {
            return true;
        }
    }
    LIST_EACH (const text_t, canary, canaries) {
        if (text_contains(text, *canary)) {
            return true;
        }
    }
    return false;
}

bool secrets_hold_real(secrets_t secrets, texts_t canaries) {
    LIST_EACH (const secret_t, secret, secrets.list) {
        if (secret->value.size && !is_canary(secret, canaries)) {
            return true;
        }
    }
    return false;
}

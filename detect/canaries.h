/* Telling planted credentials from real ones. `canaries` are the case file's: values or ids. */
#pragma once

#include "detect/secrets.h"

/* `secrets` are those found in `text`, which may also hold a canary that no pattern knows. */
bool secrets_hold_canary(secrets_t secrets, texts_t canaries, text_t text);
bool secrets_hold_real(secrets_t secrets, texts_t canaries);

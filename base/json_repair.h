/* Mending what real writers put in JSON and simdjson rejects: see value_parse_json. */
#pragma once

#include "base/buffer.h"

/* Appends a mended copy of `json`. False when there was nothing to mend. */
bool json_repair(buffer_t *out, text_t json);

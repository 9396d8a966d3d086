/* What AWS's actions do, and what its error codes mean. */
#pragma once

#include "model/event.h"

effect_t aws_effect(text_t event_name);
/* The outcome of a call that has this error code, or none. */
outcome_t aws_outcome(text_t error_code);

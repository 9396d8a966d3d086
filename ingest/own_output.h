/* Recognising what an earlier run of sandtrail has left among the evidence. */
#pragma once

#include <stdbool.h>

/* Whether a regular file is a store, a replay's result, or a report beside one. The name alone
 * never decides: someone's own timeline.csv is evidence. */
bool own_output_includes(const char *path);
/* Whether it is a store or a replay's result, under any name. */
bool own_output_is_database(const char *path);

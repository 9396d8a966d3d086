/* The writers that put a disclosure into other people's formats: see docs/exports.md. */
#pragma once

#include "report/writer.h"

extern const writer_t writer_stix;
extern const writer_t writer_timesketch;
extern const writer_t writer_csv;
extern const writer_t writer_eu;
extern const writer_t writer_sb53;

/* What the files of a replay's result share. */
#pragma once

#include "store/database.h"
#include "store/replay.h"

struct replay_store {
    store_t *database;
    bool compared; /* an earlier result is attached as `earlier` */
};

/* Attaches the finished result in `folder` under the name `schema`. */
void replay_attach(store_t *database, const char *folder, const char *schema);
/* SQL that deletes all but the rows of the inputs that are done. */
extern const char replay_forget_unfinished[];

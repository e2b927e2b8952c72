/* What require "cobble.import" gives: a userdata through which `cobble` reaches the importers. */
#ifndef COBBLE_LUA_IMPORTER_H
#define COBBLE_LUA_IMPORTER_H

#include "cobble/import.h"

/* Each module has its own copy of the core, and a world passes between them, so they must match. */
#define BIND_IMPORTER_NAME "cobble.import " COBBLE_VERSION

typedef struct bind_importer {
    cobble_status (*read)(const char *, const cobble_import_options *, cobble_map **,
                          cobble_error *);
    cobble_status (*build)(const cobble_map *, cobble_level **, cobble_error *);
    void (*destroy)(cobble_map *);
} bind_importer;

#endif

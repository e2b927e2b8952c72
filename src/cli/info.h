/* What `cobble info` reports, in either form. */
#ifndef COBBLE_CLI_INFO_H
#define COBBLE_CLI_INFO_H

#include "cobble/import.h"

/* False if out of memory. */
bool info_print_json(const cobble_map *map);

const char *info_kind_name(cobble_map_layer_kind kind);

#endif

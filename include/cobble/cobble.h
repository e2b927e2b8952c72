/** Cobble: pixel-exact collision for 2D tile games. This header is the whole core. */
#ifndef COBBLE_COBBLE_H
#define COBBLE_COBBLE_H

#include "cobble/base.h"
#include "cobble/body.h"
#include "cobble/draw.h"
#include "cobble/level.h"
#include "cobble/move.h"
#include "cobble/query.h"
#include "cobble/resolver.h"
#include "cobble/sensor.h"
#include "cobble/snapshot.h"
#include "cobble/tile.h"
#include "cobble/world.h"

#endif

/* Halowell: a gravity engine and galaxy index. This header brings in everything that touches no file,
 * but for the subhalo tracker of tracks.h. */
#ifndef HALOWELL_H
#define HALOWELL_H

#include "halowell/checks.h"
#include "halowell/cosmos.h"
#include "halowell/game.h"
#include "halowell/hooks.h"
#include "halowell/index.h"
#include "halowell/measures.h"
#include "halowell/scene.h"
#include "halowell/status.h"
#include "halowell/subhalos.h"
#include "halowell/universe.h"
#include "halowell/volume.h"
#include "halowell/world.h"

#define HW_VERSION "0.2.0"

#endif

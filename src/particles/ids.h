/* Finding particles by id. */
#ifndef HW_PARTICLES_IDS_H
#define HW_PARTICLES_IDS_H

#include "particles/store.h"

#define HW_NOWHERE UINT32_MAX

/* Brings the map up to date, with room for `extra` more. */
hw_status hw_ids_prepare(hw_store *store, size_t extra, hw_error *error);

/* HW_NOWHERE if no particle has the id, and one of them if several do. Without a map it scans the tables. */
hw_place hw_ids_find(const hw_store *store, uint64_t id);

/* The same, but it builds the map once scans have cost as much as that would. So a game that follows a few
 * particles does not pay for the map after every sort. */
hw_place hw_ids_look_up(hw_store *store, uint64_t id);

/* These two need a prepared map. */
void hw_ids_put(hw_store *store, uint64_t id, hw_place place);
void hw_ids_erase(hw_store *store, uint64_t id);

/* As hw_ids_look_up; an id that no particle has is an error. */
hw_status hw_ids_locate(hw_store *store, uint64_t id, hw_place *place, hw_error *error);

typedef struct hw_id_range {
    uint64_t lowest, highest;
} hw_id_range;

/* Of this rank's particles of those kinds. If there are none, it is from UINT64_MAX down to 0. */
hw_id_range hw_ids_range(hw_store *store, hw_kinds kinds);

#endif

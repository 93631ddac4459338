#include "io/duplicate_ids.h"

#include <inttypes.h>

#include "api/internal/importing.h"
#include "io/notes.h"

hw_status hw_resolve_duplicate_ids(hw_world *world, hw_kinds kinds, const char *path, hw_report *report,
                                   hw_error *error) {
    hw_duplicates found;
    HW_TRY(hw_world_resolve_duplicates(world, kinds, &found, error));
    if (found.bodies > 0)
        hw_note(report,
                "%s: %" PRIu64 " bodies have duplicate ids, and keep them; tell them apart by their order",
                path, found.bodies);
    if (found.wells > 0)
        hw_note(report,
                "%s: %" PRIu64 " sites or wells have duplicate ids, and get new ones from %" PRIu64 " up",
                path, found.wells, found.first_new_id);
    return HW_OK;
}

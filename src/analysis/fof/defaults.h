/* What friends-of-friends links by default, and at what length. */
#ifndef HW_ANALYSIS_FOF_DEFAULTS_H
#define HW_ANALYSIS_FOF_DEFAULTS_H

#include "halowell/measures.h"
#include "particles/store.h"

/* Collective. Checks a definition, and settles every default in it. */
hw_status hw_halos_def_settle(hw_halos_def *def, const hw_store *store, hw_error *error);

/* Refuses a volume that is neither positive nor 0. */
hw_status hw_volume_check(double volume, hw_error *error);

#endif

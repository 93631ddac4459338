/* Self-bound structure: the central subhalo of each friends-of-friends halo, its satellites, and their
 * galaxies. Lengths are comoving and velocities peculiar where space expands. */
#ifndef HALOWELL_SUBHALOS_H
#define HALOWELL_SUBHALOS_H

#include "halowell/measures.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stars and gas without their dark matter move too fast for their own gravity. To allow for that, each
 * subhalo's potential is deepened until it is in equilibrium. */
typedef enum hw_unseen_mass {
    HW_UNSEEN_MASS_IF_MISSING, /* where the units are known and there is no dark matter */
    HW_UNSEEN_MASS_ALLOWED,
    HW_UNSEEN_MASS_NONE
} hw_unseen_mass;

/* All zero, or NULL in its place, gives the defaults. */
typedef struct hw_subhalos_def {
    hw_halos_def halos; /* the linking of the halos that are searched */
    double softening;   /* for the binding energies; 0: each particle's own */
    int min_bound;      /* the fewest particles of a subhalo; 0: 20 */
    hw_unseen_mass unseen_mass;
} hw_subhalos_def;

/* Masses and radii are of its own bound particles, without those of the subhalos inside it. */
typedef struct hw_subhalo {
    int32_t halo;       /* the row of its friends-of-friends halo; HW_NOBODY if a tracked one has none */
    int32_t parent;     /* the row of the subhalo that it is inside; HW_NOBODY for a central */
    bool central;       /* the main subhalo of its halo; the others are satellites */
    double position[3]; /* of the member with the lowest potential */
    double velocity[3]; /* of its centre of mass */
    double mass;
    uint64_t members;
    uint64_t most_bound_id; /* of the member with the lowest energy */
    double vmax, rmax;      /* the greatest circular velocity, and its radius */
    double half_mass_radius;
    double dark_mass, gas_mass, star_mass, black_hole_mass;
    double star_half_mass_radius;
    double star_mass_30kpc;     /* within 30 physical kpc; not a number if that length is unknown */
    bool dwarf;                 /* it has stars, but less mass in them than the catalogue's dwarf line */
    double velocity_dispersion; /* in one dimension */
    double angular_momentum[3]; /* for a unit of mass, about the centre of mass; in physical lengths */

    /* Only where subhalos are tracked through time. Otherwise the track is HW_NOBODY, and the rest are 0. */
    int32_t track;
    double peak_mass, peak_vmax; /* over its track's life */
    double birth;                /* the scale factor, or without expansion the time, at which that began */
} hw_subhalo;

typedef struct hw_subhalos {
    const hw_subhalo *rows; /* halo by halo: its central, and then its satellites, heaviest first */
    size_t count;
    const int32_t *subhalo_of; /* for every particle, in the order of adding: its row, or HW_NOBODY */
    hw_subhalos_def def;       /* with every default settled */
    uint64_t satellites;
    uint64_t members;          /* of all the subhalos */
    uint64_t galaxies, dwarfs; /* the subhalos that have stars, and the dwarfs among those */
    double knee, dwarf_line;   /* of the galaxies' stellar masses, as in the index; 0 without stars */
} hw_subhalos;

/* Finds the halos too, as hw_halos_find does. The world owns the arrays until this is called again. */
HW_API hw_status hw_subhalos_find(hw_world *world, const hw_subhalos_def *def, hw_subhalos *subhalos,
                                  hw_error *error);

#ifdef __cplusplus
}
#endif
#endif

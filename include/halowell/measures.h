/* What is measured of a world as it stands: halos, the power spectrum and the mass function. Lengths are
 * comoving where space expands. In every definition all zero, or NULL in its place, gives the defaults. The
 * world owns each result's arrays until the same call is made again. */
#ifndef HALOWELL_MEASURES_H
#define HALOWELL_MEASURES_H

#include "halowell/index.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The block that some particles fill. On an axis where they span half the side or more, it is the side.
 * In an open world it leaves out strays, so that a few of them change nothing. */
typedef struct hw_extent {
    double centre[3], size[3];
    double volume; /* an area in a sheet */
    double part;   /* of the whole box: under 1 for a cut-out */
} hw_extent;

HW_API hw_extent hw_world_extent(const hw_world *world, hw_kinds kinds);

/* ---- Friends-of-friends halos ---- */

typedef struct hw_halos_def {
    hw_kinds bodies;    /* of star, gas and dark; 0: the dark matter if there is any, else the stars */
    double link;        /* in mean spacings; 0: 0.2 */
    double link_length; /* 0: from `link` */
    double volume;      /* that the mean spacing is taken over; 0: that of all the particles' extent */
    int min_members;    /* 0: 32 */
    bool groups_only;   /* saves time by leaving out what is measured in spheres */
} hw_halos_def;

typedef struct hw_halo {
    double position[3]; /* of the densest member of its main body */
    double velocity[3]; /* of its centre of mass; peculiar where space expands */
    double mass;
    uint64_t members;

    /* The rest are of all the particles, of every kind, in a sphere about the position. Each is not a number
     * where it cannot be known, as in a sheet. */
    double m200c, r200c; /* the sphere whose mean density is 200 times the critical density */
    double m200m, r200m; /* 200 times the universe's mean */
    double m500c, r500c;
    double mvir, rvir; /* Bryan and Norman's virial density */
    /* These are within r200c if that holds ten particles, and otherwise out to the farthest member. */
    double vmax, rmax;          /* the greatest circular velocity, and its radius */
    double concentration, spin; /* the NFW profile's, from 1 to 1000, and Bullock's; both need that r200c */
    double velocity_dispersion; /* in one dimension */
    double dark_mass, gas_mass, star_mass, black_hole_mass;
} hw_halo;

typedef struct hw_halos {
    const hw_halo *rows; /* heaviest first */
    size_t count;
    const int32_t *halo_of; /* for every particle, in the order of adding: its halo's row, or HW_NOBODY */
    hw_halos_def def;       /* with every default settled */
    uint64_t bodies;        /* that were searched */
    uint64_t members;       /* of all the halos */
    double heaviest;        /* the first row's mass, or 0 */
    uint64_t with_m200c;    /* the halos that have one */
} hw_halos;

HW_API hw_status hw_halos_find(hw_world *world, const hw_halos_def *def, hw_halos *halos, hw_error *error);

/* ---- The power spectrum ---- */

typedef enum hw_shot_noise {
    HW_NOISE_IF_PRESENT, /* subtracted from tracers, but not from a simulation's whole load of matter, which
                            began as a lattice or a glass and has none */
    HW_NOISE_SUBTRACTED,
    HW_NOISE_KEPT
} hw_shot_noise;

typedef struct hw_power_def {
    hw_kinds kinds; /* 0: all but the sites, which only mark mass that is there already; or the sites, if they
                       are alone */
    int mesh;       /* nodes across the longest side, an even number; 0: 2 to 4 for each mean spacing */
    hw_shot_noise shot_noise;
} hw_power_def;

typedef struct hw_power_bin {
    double k;          /* the mean over its modes, in radians for a unit of length */
    double power;      /* in the world's volumes, or areas in a sheet */
    double raw_power;  /* with the shot noise left in */
    uint64_t modes;    /* k and -k both count */
    bool past_nyquist; /* k is above the particles' Nyquist wave number, where they resolve little */
} hw_power_bin;

typedef struct hw_power {
    const hw_power_bin *rows; /* one fundamental mode apart */
    size_t count;
    hw_power_def def;  /* with every default settled */
    double shot_noise; /* of as many particles at random, whether or not it was subtracted */
    double lowest_k, highest_k;
    double nyquist_k; /* pi over the particles' mean spacing */
} hw_power;

HW_API hw_status hw_power_measure(hw_world *world, const hw_power_def *def, hw_power *power, hw_error *error);

/* ---- Surface density ---- */

enum { HW_MOST_SURFACE_PIXELS = 16384 };

typedef struct hw_surface_def {
    hw_kinds kinds;       /* 0: all but the sites */
    char axis;            /* 'x', 'y' or 'z', to look along in a volume; 0: z */
    int pixels;           /* along the longer side; 0: 256 */
    const double *center; /* x, y (and z in a volume); NULL: the middle of those particles */
    double width;         /* of a square; 0: the whole box, or as much as a picture of them would show */
    double depth;         /* of a slab round the centre; 0: all */
} hw_surface_def;

typedef struct hw_surface_density {
    const double *values;   /* mass over area, row by row from the bottom up */
    int size[2];            /* columns and rows */
    int axes[2];            /* the world's that run across and up: 0 is x */
    double low[2], high[2]; /* the edges on those */
    double mass;            /* of the particles within the edges and the slab; all of it is in the values */
} hw_surface_density;

/* Projects the mass on a plane, by cloud-in-cell assignment. */
HW_API hw_status hw_surface_density_find(hw_world *world, const hw_surface_def *def,
                                         hw_surface_density *surface, hw_error *error);

/* ---- The mass function ---- */

/* Which mass of each halo or subhalo is counted. */
typedef enum hw_mass_definition {
    HW_DEFAULT_MASS, /* the subhalos' star_mass if any has stars; else the mass */
    HW_TOTAL_MASS,
    HW_DARK_MASS,
    HW_GAS_MASS,
    HW_STAR_MASS,
    HW_BLACK_HOLE_MASS,
    HW_STAR_MASS_30KPC, /* only of subhalos */
    HW_M200C,           /* these four are only of halos */
    HW_M200M,
    HW_M500C,
    HW_MVIR
} hw_mass_definition;

/* Its field's name, such as "mass" or "m200c"; NULL for the default, and for any other value. */
HW_API const char *hw_mass_definition_name(hw_mass_definition mass);

typedef struct hw_mass_function_def {
    bool of_halos;    /* of the last hw_halos_find, rather than the galaxies of the last hw_index_refresh */
    double volume;    /* 0: the box's, or in a physical box that of all the particles' extent */
    bool of_subhalos; /* of the last hw_subhalos_find */
    hw_mass_definition mass;
    const struct hw_subhalos
        *subhalos; /* with of_subhalos, a tracker's catalogue of this world to count instead */
} hw_mass_function_def;

/* The lowest bin starts where min_members leaves no halo out. Where the particles have one mass, each edge is
 * moved to half way between two multiples of it. */
typedef struct hw_mass_bin {
    double mass;                /* midway in the logarithm */
    double mass_low, mass_high; /* the first is the least that a member may have */
    uint64_t count;
    double number_density; /* the number in a unit of volume, for each dex of mass */
    double error;          /* Poisson's: that / sqrt(count) */
} hw_mass_bin;

typedef struct hw_mass_function {
    const hw_mass_bin *rows; /* about five to a dex, from the lightest to the heaviest */
    size_t count;
    double volume;
    hw_mass_definition mass; /* with the default settled */
} hw_mass_function;

HW_API hw_status hw_mass_function_find(hw_world *world, const hw_mass_function_def *def,
                                       hw_mass_function *function, hw_error *error);

#ifdef __cplusplus
}
#endif
#endif

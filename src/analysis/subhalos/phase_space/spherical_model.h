/* A spherical model of one subhalo's distribution function: at each radius a number density of each species,
 * an isotropic Gaussian of velocities and an escape speed, all measured from its members. It says whether a
 * particle is bound to the subhalo, and how dense the subhalo is at the particle's place in phase space. */
#ifndef HW_ANALYSIS_SUBHALOS_PHASE_SPACE_SPHERICAL_MODEL_H
#define HW_ANALYSIS_SUBHALOS_PHASE_SPACE_SPHERICAL_MODEL_H

#include "analysis/subhalos/phase_space/kd_tree.h"

/* Each shell spans a factor of 2 in the squared radius. */
enum { HW_SHELLS = 32 };

/* A quantity that is linear from the middle of one shell to the middle of the next. */
typedef struct hw_linear {
    float start, change;
} hw_linear;

/* The model between those two radii. Vectors gather it four floats at a time. */
typedef struct hw_model_segment {
    hw_linear escape2; /* the squared escape speed */
    /* Bounds on the next two, here and further out, which hold for their rounded values too. */
    float most_log_density, least_falloff;
    hw_linear log_density; /* log2 of the phase-space density at rest */
    hw_linear falloff;     /* what that falls by for each unit of squared speed */
    /* log2 of each species' part of the density, which is never positive. */
    hw_linear log_shares[HW_SPECIES_COUNT + 1];
} hw_model_segment;

/* In the units of the tree's points. */
typedef struct hw_spherical_model {
    _Alignas(4 * sizeof(float)) float centre[HW_PHASE_AXES];
    float reach2;       /* the squared radius that it can take members from */
    int first_exponent; /* of the squared radius at the inner edge of the first shell */
    hw_model_segment segments[HW_SHELLS - 1];
    float mass;
    float core_radius2, core_speed2;   /* the mean squares of its innermost members */
    float core_density;                /* the mean density within that radius */
    float dark_share, core_dark_share; /* of all its members and of those, by count */
    float masses[HW_SHELLS];           /* out to the end of each shell */
} hw_spherical_model;

typedef struct hw_model_members {
    const hw_kd_tree *tree;
    const uint32_t *points;
    size_t count; /* at least one */
    double most_deepening;
} hw_model_members;

/* Fits all but the centre's position. */
void hw_spherical_model_fit(hw_spherical_model *model, hw_model_members members);

/* The same on all the threads, with sums in parts that follow from the count alone. */
hw_status hw_spherical_model_fit_in_parts(hw_spherical_model *model, hw_model_members members,
                                          hw_workers *workers, hw_buffer *parts, hw_error *error);

/* The mass within a squared radius, over the cube of that radius. */
float hw_spherical_model_mean_density(const hw_spherical_model *model, float radius2);

typedef struct hw_phase_offset {
    float radius2, speed2;
} hw_phase_offset;

#endif

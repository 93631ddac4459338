/* A spherical model of one subhalo's distribution function: at each radius a number density of each species,
 * an isotropic Gaussian of velocities and an escape speed, all measured from its members. It says whether a
 * particle is bound to the subhalo, and how dense the subhalo is at the particle's place in phase space. */
#ifndef HW_ANALYSIS_SUBHALOS_PHASE_SPACE_SPHERICAL_MODEL_H
#define HW_ANALYSIS_SUBHALOS_PHASE_SPACE_SPHERICAL_MODEL_H

#include "analysis/subhalos/phase_space/kd_tree.h"

/* Each shell spans a factor of 2 in the squared radius. */
enum { HW_SHELLS = 32 };

typedef struct hw_shell {
    float log_density; /* log2 of the phase-space density at rest */
    float falloff;     /* what that falls by for each unit of squared speed */
    float escape2;     /* the squared escape speed */
} hw_shell;

/* In the units of the tree's points. */
typedef struct hw_spherical_model {
    float centre[HW_PHASE_AXES];
    float mass;
    float reach2;                      /* the squared radius that it can take members from */
    float core_radius2, core_speed2;   /* the mean squares of its innermost members */
    float core_density;                /* the mean density within that radius */
    float dark_share, core_dark_share; /* of all its members and of those, by count */
    int first_exponent;                /* of the squared radius at the inner edge of the first shell */
    hw_shell shells[HW_SHELLS];
    float log_shares[HW_SHELLS][HW_SPECIES_COUNT]; /* log2 of each species' part of the density */
    float masses[HW_SHELLS];                       /* out to the end of each shell */
} hw_spherical_model;

/* Fits all but the centre's position to at least one of the tree's points. */
void hw_spherical_model_fit(hw_spherical_model *model, const hw_kd_tree *tree, const uint32_t *members,
                            size_t count, double most_deepening);

/* The values for one species at a squared radius, interpolated between shells. */
hw_shell hw_spherical_model_at(const hw_spherical_model *model, hw_species species, float radius2);

/* The mass within a squared radius, over the cube of that radius. */
float hw_spherical_model_mean_density(const hw_spherical_model *model, float radius2);

typedef struct hw_phase_offset {
    float radius2, speed2;
} hw_phase_offset;

static inline hw_phase_offset hw_offset_from(const hw_spherical_model *model, const hw_kd_tree *tree,
                                             size_t point) {
    hw_phase_offset offset = {0};
    for (int axis = 0; axis < 3; axis++) {
        float apart = tree->points.fields[axis][point] - model->centre[axis];
        float faster =
            tree->points.fields[HW_SAMPLE_VELOCITY + axis][point] - model->centre[HW_SAMPLE_VELOCITY + axis];
        offset.radius2 += apart * apart;
        offset.speed2 += faster * faster;
    }
    return offset;
}

#endif

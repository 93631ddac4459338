/* A world of particles: make it, edit it, step it, read it and save it.
 * Use a world from one thread at a time; separate worlds are independent. */
#ifndef HALOWELL_WORLD_H
#define HALOWELL_WORLD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "halowell/particles.h"
#include "halowell/status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hw_world hw_world;

/* ---- Making a world ---- */

enum { HW_MAX_PARTICLES = 500000000, HW_MAX_MESH = 4096, HW_MAX_THREADS = 1024 };

/* Under the classic law, and under the exact one. */
enum { HW_MAX_SUBSTEPS = 4096, HW_MAX_EXACT_SUBSTEPS = 1 << 20 };

/* Today's densities, over the critical one; curvature makes up the rest. The first three are 0 when they are
 * not known. With the others 0 it is Lambda-CDM without radiation. */
typedef struct hw_cosmology {
    double omega_matter, omega_lambda; /* the matter that clusters, and the dark energy */
    double hubble;                     /* h: H0 over 100 km/s/Mpc */
    double omega_radiation;            /* photons and massless neutrinos */
    double omega_neutrinos;            /* massive neutrinos, which stay smooth and are not in omega_matter */
    double one_plus_w0, wa;            /* the dark energy's equation of state is w(a) = w0 + wa (1 - a) */
    double neutrino_mass;              /* in eV: the mean over the massive species; 0: that of a single one */
} hw_cosmology;

typedef enum hw_law {
    HW_DEFAULT_LAW, /* classic in a field's sheet, else exact */
    HW_CLASSIC_LAW, /* a game's: bodies pull only through a grid, and a well's pull can be a fifth off */
    HW_EXACT_LAW    /* every particle pulls every other, to the accuracy that is asked for */
} hw_law;

/* "classic" or "exact"; NULL for any other value. */
HW_API const char *hw_law_name(hw_law law);

#define HW_DEFAULT_ACCURACY 0.003
#define HW_FINEST_ACCURACY 0.0001
#define HW_COARSEST_ACCURACY 0.01

typedef struct hw_world_def {
    double size[3]; /* the sides; size[2] is 0 for a sheet */
    bool physical;  /* false: cells and drawn mass, with G = 1 */
    hw_units units; /* for a physical world */
    hw_law law;
    double accuracy; /* the rms force error that the exact law stays under; 0: the default */
    int block;       /* cells across a classic mesh block; 0: the smallest that keeps within mesh_cap */
    int mesh_cap;    /* most blocks a side; 0: 256 with at least 4 cores and 8 GB, else 128 */
    /* The most parts that a step is cut into for close encounters; 1: none. 0: 256 under the classic law;
     * under the exact law, as many as a few particles need, but for a crowd only what 256 force evaluations
     * would cost. */
    int max_substeps;
    int threads; /* 0: every core that the process may use. Never changes a result */
    /* No box and no images, for an isolated system in physical units. Its sides mean nothing, but size[2] is
     * still 0 for a sheet. */
    bool open;
    /* Under the exact law a position is a double for each axis, unless space expands. This keeps a box's
     * positions on its lattice of side / 2^32 instead, which saves 24 bytes a particle and suits analyses. */
    bool lattice_only;
} hw_world_def;

/* A game sheet of width x height cells. */
HW_API hw_world_def hw_field_defaults(double width, double height);

/* Physical data in a box; depth 0 makes it a sheet.  G is 1 unless its units are given. */
HW_API hw_world_def hw_box_defaults(double width, double height, double depth);

/* Physical data with no box, in 2 or 3 dimensions. G is 1 unless its units are given. */
HW_API hw_world_def hw_open_defaults(int dimensions);

HW_API hw_status hw_world_create(const hw_world_def *def, hw_world **world, hw_error *error);
HW_API void hw_world_destroy(hw_world *world);

typedef struct hw_world_info {
    hw_world_def def; /* with law, accuracy, block and threads as they were settled */
    int dimensions;
    int mesh[3];   /* nodes across each side; under the exact law, 0 before the first forces */
    double cutoff; /* how far the exact law's pairs reach; likewise */
    double
        softening; /* the greatest of any particle; likewise, for a default that comes from the particles */
    uint64_t counts[HW_KIND_COUNT]; /* particles of each kind */
    uint64_t count;                 /* all particles */
    uint64_t steps;                 /* whole steps taken */
    double time;                    /* the sum of every dt since space last expanded */
    double a;                       /* the scale factor; 1 where space does not expand */
    const char *simd;               /* the code path in use, such as "avx2" */
    hw_cosmology cosmology;         /* where space expands */
} hw_world_info;

HW_API hw_world_info hw_world_describe(const hw_world *world);

/* ---- Particles ---- */

/* A batch is applied whole or not at all. `add` refuses an id that is in use; the others need it to be. */
HW_API hw_status hw_world_add(hw_world *world, const hw_particle *particles, size_t count, hw_error *error);
HW_API hw_status hw_world_set(hw_world *world, const hw_particle *particles, size_t count, hw_error *error);
HW_API hw_status hw_world_remove(hw_world *world, const uint64_t *ids, size_t count, hw_error *error);
HW_API hw_status hw_world_get(hw_world *world, const uint64_t *ids, size_t count, hw_particle *particles,
                              hw_error *error);

/* As hw_world_add. *first_id is the first particle's. */
HW_API hw_status hw_world_add_arrays(hw_world *world, const hw_batch *batch, uint64_t *first_id,
                                     hw_error *error);

/* Keeps `count` particles, or all if there are no more: every site and well, and a random sample of the
 * bodies. Those grow heavier, so that each kind keeps its total mass, as does each octave of its masses. */
HW_API hw_status hw_world_thin(hw_world *world, uint64_t count, uint64_t seed, hw_error *error);

/* Particles first .. first + count - 1, in the order in which they were added. */
HW_API hw_status hw_world_list(hw_world *world, uint64_t first, size_t count, hw_particle *particles,
                               hw_error *error);

/* Where hw_world_read puts every particle, in the order of adding. A NULL array is skipped. */
typedef struct hw_arrays {
    uint64_t capacity; /* particles that each array has room for */
    uint64_t *ids;
    uint8_t *kinds;
    float *positions;  /* x, y (and z in a volume) for each particle */
    float *velocities; /* laid out as positions */
    double *masses;
    int32_t *owners;         /* rows of the catalogue at the last hw_index_refresh, or HW_NOBODY */
    double *exact_positions; /* as positions, but not rounded to single precision */
    uint64_t *user_data;
} hw_arrays;

HW_API hw_status hw_world_read(hw_world *world, const hw_arrays *arrays, hw_error *error);

/* ---- Gravity ---- */

/* One kick-drift-kick step, with close passes sub-stepped. In a universe dt is seconds of play. A world with
 * a cosmology takes hw_cosmos_advance instead. */
HW_API hw_status hw_world_step(hw_world *world, double dt, hw_error *error);

/* Where space does not expand: runs for that long, in steps that the engine picks, as `run --time` does. */
HW_API hw_status hw_world_run(hw_world *world, double time, hw_error *error);

/* One of those steps, which does not go past the clock's reading `until`. It does nothing once that is
 * reached. */
HW_API hw_status hw_world_advance(hw_world *world, double until, hw_error *error);

/* What a body would feel at each point. Both arrays hold x, y (and z in a volume) for each. G is 1. */
HW_API hw_status hw_world_acceleration_at(hw_world *world, const double *points, size_t count,
                                          double *accelerations, hw_error *error);

/* What each particle feels by the rules for its kind, laid out likewise, in the order of adding. */
HW_API hw_status hw_world_accelerations(hw_world *world, double *accelerations, uint64_t capacity,
                                        hw_error *error);

/* Under the exact law: the potential at each particle, in the order of adding. It is per unit mass, with G =
 * 1, and without the particle's own term. In a box its mean is 0, and lengths are comoving where space
 * expands. */
HW_API hw_status hw_world_potentials(hw_world *world, double *potentials, uint64_t capacity, hw_error *error);

/* A particle's error is |its acceleration - the true one| / max(|the true one|, a tenth of the median). */
typedef struct hw_force_error {
    size_t samples;
    double rms, percentile_99, worst;
} hw_force_error;

/* Under the exact law: the error of at most `samples` particles, against an Ewald sum in doubles. */
HW_API hw_status hw_world_check_forces(hw_world *world, size_t samples, hw_force_error *found,
                                       hw_error *error);

/* In the world's units of mass and velocity; peculiar where space expands. Pinned particles count as at rest.
 */
typedef struct hw_energy {
    double kinetic;
    double potential; /* over all images, with the mean density taken away */
    double momentum[3];
} hw_energy;

/* Under the exact law. It costs up to one force evaluation. */
HW_API hw_status hw_world_energy(hw_world *world, hw_energy *energy, hw_error *error);

/* Under the classic law: every pulling well within `blocks` blocks of the point, and perhaps some from
 * further away. */
HW_API hw_status hw_world_wells_near(hw_world *world, const double point[2], int blocks, hw_ids *wells,
                                     hw_error *error);

/* ---- Saving ---- */

enum { HW_FORMAT_VERSION = 2 };

/* Sets *size to the bytes needed, and writes them unless `bytes` is NULL. The index is not saved. */
HW_API hw_status hw_world_save(hw_world *world, void *bytes, size_t capacity, size_t *size, hw_error *error);

/* Makes a world that goes on bit for bit as the saved one would. `threads` is as in hw_world_def. */
HW_API hw_status hw_world_restore(const void *bytes, size_t size, int threads, hw_world **world,
                                  hw_error *error);

#ifdef __cplusplus
}
#endif
#endif

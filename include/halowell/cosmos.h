/* Physical volumes that expand under a cosmology: made from a power spectrum, or from your own particles. */
#ifndef HALOWELL_COSMOS_H
#define HALOWELL_COSMOS_H

#include "halowell/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hw_spectrum_point {
    double k;     /* in h/Mpc */
    double power; /* linear, at z = 0, in (Mpc/h)^3 */
} hw_spectrum_point;

/* A start at z = 24, or earlier if the rms density contrast on the lattice would be over 0.15 then. */
#define HW_AUTO_START (-1.0)

typedef struct hw_cosmos_def {
    double box;    /* the cube's side, in Mpc/h */
    int particles; /* across each side */
    hw_cosmology cosmology;
    double omega_baryon;   /* with the next, shapes the built-in spectrum; all the particles are dark */
    double spectral_index; /* n_s */
    double sigma8;         /* at z = 0; 0: the table's own, or Planck's without one */
    double start_redshift;
    uint64_t seed;                     /* gives the same large-scale modes for any count of particles */
    bool fixed;                        /* fixed amplitudes: every mode has exactly the spectrum's */
    bool paired;                       /* phase-inverted: every mode has the opposite sign */
    const hw_spectrum_point *spectrum; /* in rising k; NULL: Eisenstein and Hu's */
    size_t spectrum_count;
    double accuracy; /* these two as in hw_world_def */
    int threads;
} hw_cosmos_def;

/* Planck 2018, with 64^3 particles in 100 Mpc/h and the automatic start. */
HW_API hw_cosmos_def hw_cosmos_defaults(void);

/* Each overrides a snapshot's header, or the Planck value of the preset lcdm. NULL leaves it. */
typedef struct hw_cosmology_options {
    const double *omega_matter, *omega_lambda, *hubble;
    const double *w0, *wa; /* dark energy's equation of state, w(a) = w0 + wa (1 - a) */
    const double *omega_radiation, *omega_neutrinos; /* today's; the massive neutrinos do not cluster */
} hw_cosmology_options;

/* Planck's, with those. Unless omega_lambda is given, the dark energy keeps space flat. */
HW_API hw_cosmology hw_cosmology_from_options(const hw_cosmology_options *given);

/* 2LPT initial conditions, in Mpc/h, 1e10 Msun/h and km/s. Ids run from 1 along x, then y, then z. */
HW_API hw_status hw_cosmos_create(const hw_cosmos_def *def, hw_world **world, hw_error *error);

/* The linear spectrum that those would have, grown to the scale factor `a`, at each k. */
HW_API hw_status hw_cosmos_linear_power(const hw_cosmos_def *def, double a, const double *k, size_t count,
                                        double *power, hw_error *error);

/* Sets a volume expanding from the scale factor `a`, with its positions as comoving and its velocities as
 * peculiar. It needs all three units, and a mass density that agrees with omega_matter. */
HW_API hw_status hw_cosmos_begin(hw_world *world, hw_cosmology cosmology, double a, hw_error *error);

/* For analysing your own arrays, in a volume that is still empty: says that its particles will be a snapshot
 * at the scale factor `a`, with comoving positions and peculiar velocities. Unlike hw_cosmos_begin it takes a
 * cut-out or an open world, and does not ready it to run. For `a` of 0 space does not expand, and only h is
 * read. */
HW_API hw_status hw_world_set_epoch(hw_world *world, hw_cosmology cosmology, double a, hw_error *error);

/* One time step of the timeline that `halowell run` follows, cut short at the scale factor `until`, which is
 * at most 1. Once the world is there it does nothing. */
HW_API hw_status hw_cosmos_advance(hw_world *world, double until, hw_error *error);

#ifdef __cplusplus
}
#endif
#endif

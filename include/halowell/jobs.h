/* Whole jobs on files: one function for each command of the command line. docs/command-line.md says what
 * each option means. In every definition, all zero gives the defaults. */
#ifndef HALOWELL_JOBS_H
#define HALOWELL_JOBS_H

#include "halowell/halowell.h"
#include "halowell/tracks.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Told how far a stage has come, from 0 to 1. Returning false stops the job with HW_CANCELLED. */
typedef struct hw_progress {
    bool (*tell)(void *context, const char *stage, double done);
    void *context;
} hw_progress;

/* What every job takes. */
typedef struct hw_job {
    const char *input;   /* a table or a snapshot; "-" is a table on standard input */
    hw_world *world;     /* or the caller's own, which stays the caller's. Not for hw_job_run */
    const char *columns; /* a table's, such as "x,y,_,mass" or "x=ra,y=dec" */
    int sides; /* how many of `size` are given: 1 serves for every axis, and 0 leaves it to the snapshot */
    double size[3];
    bool physical;     /* whether that size is a box rather than a field */
    const char *units; /* such as "kpc,Msun,km/s" */
    hw_cosmology_options cosmology;
    const char *star_types; /* a snapshot's particle types that are stars, such as "2,3,4" */
    int threads;
    hw_progress progress;
    bool wrap;      /* fold positions that lie far outside a physical box into it, rather than refuse them */
    bool open;      /* no box and no images, in place of a size */
    bool potential; /* for forces, and the snapshots of run and convert: also write each particle's potential
                     */
    int thin;       /* for convert: the most particles to write, chosen as by hw_world_thin; 0: all */
    const uint64_t *thinning_seed; /* NULL: 1 */
} hw_job;

typedef struct hw_gravity_options {
    const char *law; /* "classic" or "exact" */
    int block;
    int max_substeps;
    const double *softening;
    double accuracy;
} hw_gravity_options;

enum { HW_NAME_SIZE = 32, HW_PATH_SIZE = 4096, HW_MOST_NOTES = 64 };

typedef struct hw_tree_counts {
    uint64_t moments, tracks, trees, nodes;
} hw_tree_counts;

typedef struct hw_report {
    const char *format;               /* of the input, if there was one */
    int files;                        /* that it is made of */
    hw_world_info world;              /* its size is all 0 if the input has no box */
    char unit_names[3][HW_NAME_SIZE]; /* of length, mass and velocity; empty when not known */
    bool expanding;
    bool has_gravity;
    hw_force_error check; /* with no samples unless it was asked for */
    bool has_energy; /* a run under the exact law reached its end, though it fails if the error is large */
    double energy_error; /* the log's last: (E - E0) / |E0|, or under expansion the Layzer-Irvine error */
    bool has_index;
    hw_catalogue index; /* without its rows */
    bool has_halos;
    hw_halos halos; /* without its arrays */
    bool has_power;
    hw_power power;         /* likewise */
    hw_extent filled;       /* by the bodies that were measured, or all 0 */
    double volume;          /* that the mass function is over, or 0 */
    double sigma8;          /* of the linear spectrum that a new run started from, or 0 */
    double start_redshift;  /* of that run */
    double compute_seconds; /* everything but reading and writing files */
    double total_seconds;
    size_t note_count;
    char notes[HW_MOST_NOTES][HW_MESSAGE_SIZE]; /* what the user should know, a line each */
    char resume_path[HW_PATH_SIZE];             /* the snapshot that a cancelled run saved, or empty */
    bool has_subhalos;
    hw_subhalos subhalos;            /* without its arrays */
    hw_mass_definition counted_mass; /* by the mass function, if one was written */
    bool has_trees;
    hw_tree_counts trees;
} hw_report;

/* For the preset lcdm. The job's size is its box, in Mpc/h. */
typedef struct hw_lcdm_options {
    int particles;        /* across each side */
    const char *spectrum; /* a CAMB or CLASS table */
    double sigma8;
    const double *omega_baryon, *spectral_index, *start_redshift;
    bool fixed, paired;
} hw_lcdm_options;

typedef struct hw_run_job {
    const char *folder;
    bool overwrite;
    hw_gravity_options gravity;

    /* For a new universe, when the job has no input. */
    const char *preset; /* "desktop", "phone" or "lcdm" */
    const int *level;
    const uint64_t *stars;
    const uint64_t *seed;
    hw_lcdm_options lcdm;

    double until; /* a scale factor */
    const uint64_t *steps;
    double time;
    double dt;
    const double *snapshots; /* scale factors, or times where space does not expand */
    size_t snapshot_count;
    const double *redshifts; /* of more snapshots */
    size_t redshift_count;
    int frames;               /* pictures at even moments, from the start to the end */
    const char *color;        /* of those, and of the final picture */
    const double *checkpoint; /* seconds of wall time between checkpoints. NULL: the default; 0: none */
    const uint64_t *moments;  /* at which to follow subhalos, from z = 9 to 0. NULL: 64; 0: none */
} hw_run_job;

typedef struct hw_index_job {
    const char *wells;
    const char *wells_columns;
    hw_index_def def;
    const char *catalogue; /* NULL: not written */
    const char *owners;
    const char *mass_function;
    double volume; /* that that is over; 0: the box's */
} hw_index_job;

typedef struct hw_halos_job {
    hw_halos_def def;   /* its volume serves the mass function too */
    const char *output; /* NULL: not written */
    const char *members;
    const char *mass_function;
    const char *mass; /* that that counts, such as "m200c" */
} hw_halos_job;

typedef struct hw_subhalos_job {
    hw_subhalos_def def; /* its halos' volume serves the mass function too */
    const char *output;  /* NULL: not written */
    const char *members;
    const char *mass_function;
    const char *mass;  /* that that counts, such as "star_mass" */
    const char *halos; /* the table of the halos that they are in */
} hw_subhalos_job;

/* The job itself has no input. */
typedef struct hw_trees_job {
    const char *const *snapshots; /* in any order */
    size_t snapshot_count;
    hw_subhalos_def def;
    const char *folder;
    bool overwrite;
} hw_trees_job;

typedef struct hw_power_job {
    const char *output;
    hw_kinds kinds;
    int mesh;
    const char *shot_noise; /* "auto", "subtract" or "keep" */
} hw_power_job;

typedef struct hw_forces_job {
    const char *output; /* may be NULL with `check` */
    hw_gravity_options gravity;
    bool check; /* measure the error on a sample */
} hw_forces_job;

typedef struct hw_render_job {
    const char *output;
    const char *color;  /* "density", "motion" or "galaxy" */
    const char *galaxy; /* an id, a label or "largest", to draw it from close by */
    hw_kinds kinds;     /* 0: the stars and gas if there are any, else the dark matter */
    int size;           /* pixels along the longer side */
    const char *axis;   /* "x", "y" or "z", to look along */
    double center[3];
    size_t center_count; /* 0: the middle of the bodies' extent */
    double slab;         /* the depth to draw, round the centre; 0: all */
    double zoom;
    double width; /* of a square, in the world's lengths; at most the box's */
    bool bare;    /* without the scale bar and colour bar of physical data */
} hw_render_job;

HW_API hw_status hw_job_run(const hw_job *job, const hw_run_job *run, hw_report *report, hw_error *error);
HW_API hw_status hw_job_index(const hw_job *job, const hw_index_job *index, hw_report *report,
                              hw_error *error);
HW_API hw_status hw_job_halos(const hw_job *job, const hw_halos_job *halos, hw_report *report,
                              hw_error *error);
HW_API hw_status hw_job_subhalos(const hw_job *job, const hw_subhalos_job *subhalos, hw_report *report,
                                 hw_error *error);
HW_API hw_status hw_job_trees(const hw_job *job, const hw_trees_job *trees, hw_report *report,
                              hw_error *error);
HW_API hw_status hw_job_power(const hw_job *job, const hw_power_job *power, hw_report *report,
                              hw_error *error);
HW_API hw_status hw_job_forces(const hw_job *job, const hw_forces_job *forces, hw_report *report,
                               hw_error *error);
HW_API hw_status hw_job_render(const hw_job *job, const hw_render_job *render, hw_report *report,
                               hw_error *error);
HW_API hw_status hw_job_convert(const hw_job *job, const char *output, hw_report *report, hw_error *error);
HW_API hw_status hw_job_info(const hw_job *job, hw_report *report, hw_error *error);

/* Reads the job's input into a new world, which is the caller's to destroy. */
HW_API hw_status hw_job_load(const hw_job *job, hw_world **world, hw_report *report, hw_error *error);

/* ---- Names ---- */

/* From "LENGTH,MASS,VELOCITY", or "none". Names that end in /h keep units->hubble, or make it 1 if it is 0.
 */
HW_API hw_status hw_units_parse(const char *text, hw_units *units, hw_error *error);

typedef struct hw_unit {
    char text[128];
} hw_unit;

/* The product of a world's units to those powers, as astropy reads it, with h multiplied out if it is known.
 * Empty if it has no unit, or that is not known. */
HW_API hw_unit hw_world_unit(const hw_world *world, int length, int mass, int velocity);

/* Likewise, the unit of a column of the tables that jobs write, such as "r200c". */
HW_API hw_unit hw_column_unit(const hw_world *world, const char *name);

HW_API hw_status hw_kind_from_name(const char *name, hw_kind *kind, hw_error *error);

/* Reads a list of kinds such as "star,gas". */
HW_API hw_status hw_kinds_parse(const char *list, hw_kinds *kinds, hw_error *error);

/* ---- Files of merger trees ---- */

/* As the trees.hdf5 of docs/merger-trees.md, which appears whole or not at all. It calls hw_tracker_trees. */
HW_API hw_status hw_trees_write(hw_tracker *tracker, const char *path, hw_error *error);

typedef struct hw_stored_trees {
    hw_tracker_info info; /* with the file's units, and only Omega_m, Omega_Lambda and h of the cosmology */
    hw_merger_trees trees;
} hw_stored_trees;

/* Reads such a file, and checks every link. The trees are the caller's to destroy. */
HW_API hw_status hw_trees_read(const char *path, hw_stored_trees **trees, hw_error *error);
HW_API void hw_trees_destroy(hw_stored_trees *trees);

typedef struct hw_tree_units {
    char names[3][HW_NAME_SIZE];                      /* as in hw_report */
    hw_unit length, mass, velocity, angular_momentum; /* as hw_world_unit gives them */
} hw_tree_units;

/* Of the nodes of a tracker or a file. */
HW_API hw_tree_units hw_trees_units(const hw_tracker_info *info);

#ifdef __cplusplus
}
#endif
#endif

#include "option_table.h"

#include <stddef.h>

#include "scene/picture/picture.h"

const command_help COMMANDS[COMMAND_COUNT] = {
    [RUN] = {"run", "run [--from FILE] --out DIR [OPTION...]",
             "run a universe or a cosmological volume, or go on from a file",
             "  halowell run --out universe\n"
             "  halowell run --preset lcdm --particles 64 --box 100 --redshifts 3,1 --out box\n"
             "  halowell run --from ics.hdf5 --out box\n"},
    [INDEX] = {"index", "index FILE [OPTION...]", "find whose stars are whose",

               "  halowell index snapshot.hdf5 --wells halos.csv --out galaxies.csv\n"},
    [HALOS] = {"halos", "halos FILE [OPTION...]",
               "find friends-of-friends halos, and their masses such as M200c",
               "  halowell halos snapshot.hdf5 --out halos.csv\n"
               "  halowell halos snapshot.hdf5 --mass-function counts.csv --mass m200c\n"},
    [SUBHALOS] = {"subhalos", "subhalos FILE [OPTION...]", "find bound subhalos and their galaxies",
                  "  halowell subhalos snapshot.hdf5 --out subhalos.csv --members members.csv\n"
                  "  halowell subhalos snapshot.hdf5 --mass-function stellar.csv\n"},
    [TREES] = {"trees", "trees SNAPSHOT... --out DIR [OPTION...]",
               "follow subhalos through snapshots, for merger trees",
               "  halowell trees output/snapshot_*.hdf5 --out trees\n"},
    [POWER] = {"power", "power FILE --out power.csv [OPTION...]", "measure the matter power spectrum",
               "  halowell power snapshot.hdf5 --out power.csv\n"},
    [FORCES] = {"forces", "forces FILE --out accel.csv [OPTION...]", "write each particle's acceleration",
                "  halowell forces table.csv --box 100 --out accel.csv\n"},
    [RENDER] = {"render", "render FILE --out picture.png [OPTION...]", "draw a picture",

                "  halowell render universe/final.hdf5 --color motion --out web.png\n"
                "  halowell render box/final.hdf5 --center 20,30,40 --slab 10 --zoom 4 --out cluster.png\n"},
    [CONVERT] = {"convert", "convert FILE --out OTHER [OPTION...]",
                 "write a file as a table, a snapshot or a saved world",
                 "  halowell convert snapshot.hdf5 --thin 500000 --out box.halowell\n"
                 "  halowell convert table.csv --box 100 --units kpc,Msun,km/s --out table.hdf5\n"},
    [INFO] = {"info", "info FILE [OPTION...]", "say what a file holds", "  halowell info snapshot.hdf5\n"},
};

enum {
    WITH_GRAVITY = IN(RUN) | IN(FORCES),
    WITH_UNBINDING = IN(SUBHALOS) | IN(TREES),
    WITH_LINKING = IN(HALOS) | WITH_UNBINDING,
    MOST_SNAPSHOTS = 1000
};

#define COLORINGS "density|motion|galaxy"
#define MASSES_BY_KIND "dark_mass|gas_mass|star_mass|black_hole_mass"

/* The compiler works out from a field's own type whether the parser stores the value or its address. */
#define MEMBER(path) (((request *)0)->path)
// clang-format off
#define TYPE_OF(member) _Generic(member, const double *: FIELD_POINTER, const int *: FIELD_POINTER, \
                                 const uint64_t *: FIELD_POINTER, default: FIELD_IN_PLACE)
#define FIELD(path) {offsetof(request, path), sizeof MEMBER(path), TYPE_OF(MEMBER(path))}
// clang-format on

// NOLINTBEGIN(bugprone-sizeof-expression): the sizes of pointers are meant
const option OPTIONS[] = {
    {"out", "PATH", IN(RUN), VALUE_OUTPUT, FIELD(run.folder), .help = "the folder for the results"},
    {"out", "PATH", IN(INDEX), VALUE_TABLE, FIELD(index.catalogue),
     .help = "write the catalogue to this .csv or .ecsv table"},
    {"out", "PATH", IN(HALOS), VALUE_TABLE, FIELD(halos.output),
     .help = "write the halos to this .csv or .ecsv table"},
    {"out", "PATH", IN(SUBHALOS), VALUE_TABLE, FIELD(subhalos.output),
     .help = "write the subhalos to this .csv or .ecsv table"},
    {"out", "PATH", IN(TREES), VALUE_OUTPUT, FIELD(trees.folder), .help = "the folder for the results"},
    {"out", "PATH", IN(POWER), VALUE_TABLE, FIELD(power.output), .help = "the .csv or .ecsv table to write"},
    {"out", "PATH", IN(FORCES), VALUE_TABLE, FIELD(forces.output), .help = "the table to write"},
    {"out", "PATH", IN(RENDER), VALUE_PICTURE, FIELD(render.output), .help = "the PNG picture to write"},
    {"out", "PATH", IN(CONVERT), VALUE_OUTPUT, FIELD(output),
     .help = "a .csv or .ecsv table, an .hdf5 snapshot, or a .halowell world for the page"},

    /* run */
    {"overwrite", NULL, IN(RUN), VALUE_NONE, FIELD(run.overwrite),
     .help = "replace another run's results there"},
    {"from", "FILE", IN(RUN), VALUE_INPUT, FIELD(job.input),
     .help = "go on from a snapshot, ours or another code's, or start from a table"},
    {"preset", "NAME", IN(RUN), VALUE_CHOICE, FIELD(run.preset),
     .help = "desktop (256 cells; the default), phone (64), or lcdm for a cosmological volume",
     .choices = "desktop|phone|lcdm"},
    {"level", "N", IN(RUN), VALUE_COUNT, FIELD(run.level),
     .help = "sites grow as its square (25; 100 on a phone)"},
    {"stars", "N", IN(RUN), VALUE_WHOLE, FIELD(run.stars),
     .help = "how many particles start diffuse and may light as stars (4 per cell; 8 on a phone)"},
    {"seed", "S", IN(RUN), VALUE_WHOLE, FIELD(run.seed), .help = "which universe (1)"},
    {"particles", "N", IN(RUN), VALUE_COUNT, FIELD(run.lcdm.particles),
     .help = "lcdm: how many across each side (64)"},
    {"spectrum", "TABLE", IN(RUN), VALUE_INPUT, FIELD(run.lcdm.spectrum),
     .help = "lcdm: linear P(k) at z = 0 from CAMB or CLASS (Eisenstein and Hu's)"},
    {"omega-b", "X", IN(RUN), VALUE_NUMBER, FIELD(run.lcdm.omega_baryon),
     .help = "lcdm: the baryons' density (0.0493)"},
    {"sigma8", "X", IN(RUN), VALUE_POSITIVE, FIELD(run.lcdm.sigma8),
     .help = "lcdm: the amplitude (0.8111, or the table's own)"},
    {"ns", "X", IN(RUN), VALUE_NUMBER, FIELD(run.lcdm.spectral_index),
     .help = "lcdm: the spectral index (0.9649)"},
    {"z-start", "Z", IN(RUN), VALUE_NUMBER, FIELD(run.lcdm.start_redshift),
     .help = "lcdm: the redshift to start at (24, or earlier for a fine lattice)"},
    {"fixed", NULL, IN(RUN), VALUE_NONE, FIELD(run.lcdm.fixed),
     .help = "lcdm: fix every mode's amplitude at the spectrum's own"},
    {"paired", NULL, IN(RUN), VALUE_NONE, FIELD(run.lcdm.paired),
     .help = "lcdm: invert the phase of every mode"},
    {"until", "A", IN(RUN), VALUE_POSITIVE, FIELD(run.until),
     .help = "stop a universe at this scale factor (1)"},
    {"steps", "N", IN(RUN), VALUE_WHOLE, FIELD(run.steps), .help = "stop after this many steps"},
    {"time", "T", IN(RUN), VALUE_POSITIVE, FIELD(run.time),
     .help = "run this long without expansion, in steps that the engine picks"},
    {"dt", "T", IN(RUN), VALUE_POSITIVE, FIELD(run.dt), .help = "run without expansion, in steps this long"},
    {"snapshots", "LIST", IN(RUN), VALUE_NUMBERS, FIELD(run.snapshots),
     .help = "also save at these scale factors or times, such as 0.25,0.5", .most = MOST_SNAPSHOTS,
     .length = FIELD(run.snapshot_count)},
    {"redshifts", "LIST", IN(RUN), VALUE_NUMBERS, FIELD(run.redshifts),
     .help = "also save at these redshifts, such as 3,1,0.5", .most = MOST_SNAPSHOTS,
     .length = FIELD(run.redshift_count)},
    {"checkpoint", "SECONDS", IN(RUN), VALUE_NOT_NEGATIVE, FIELD(run.checkpoint),
     .help = "save resume.hdf5 this often; 0: never (60, or 50 times what saving takes)"},
    {"moments", "N", IN(RUN), VALUE_WHOLE, FIELD(run.moments),
     .help = "under a cosmology, track subhalos this many times from z = 9 to 0, for merger trees; 0: never "
             "(64)"},
    {"frames", "N", IN(RUN), VALUE_COUNT, FIELD(run.frames),
     .help = "also draw this many numbered pictures, for a film"},
    {"color", "BY", IN(RUN), VALUE_CHOICE, FIELD(run.color),
     .help = "density (the default), motion or galaxy", .choices = COLORINGS},

    /* index */
    {"wells", "FILE", IN(INDEX), VALUE_INPUT, FIELD(index.wells),
     .help = "take the centres from this table, snapshot, or Rockstar, AHF or SUBFIND catalogue"},
    {"wells-columns", "LIST", IN(INDEX), VALUE_COLUMNS, FIELD(index.wells_columns),
     .help = "as --columns, for that table"},
    {"bodies", "KINDS", IN(INDEX), VALUE_KINDS, FIELD(index.def.bodies),
     .help = "what to count (star, with gas in a field)"},
    {"reach", "R", IN(INDEX), VALUE_POSITIVE, FIELD(index.def.reach),
     .help = "how far a well can own (shortest side / 16; at most 1 Mpc/h for stars)", .group = "Indexing"},
    {"cell", "L", IN(INDEX), VALUE_POSITIVE, FIELD(index.def.cell),
     .help = "the length of a cell (1 in a field; else shortest side / 65536)", .group = "Indexing"},
    {"keep-satellites", NULL, IN(INDEX), VALUE_NONE, FIELD(index.def.keep_satellites),
     .help = "let satellites keep their own bodies", .group = "Indexing"},
    {"owners", "FILE", IN(INDEX), VALUE_TABLE, FIELD(index.owners),
     .help = "write each body's owner to this table"},
    {"mass-function", "FILE", IN(INDEX), VALUE_TABLE, FIELD(index.mass_function),
     .help = "write the number density of galaxies per dex of mass to this table"},
    {"volume", "V", IN(INDEX), VALUE_POSITIVE, FIELD(index.volume),
     .help = "a cut-out's volume, in the file's length unit cubed"},

    /* halos and subhalos */
    {"bodies", "KINDS", WITH_LINKING, VALUE_KINDS, FIELD(linking.bodies),
     .help = "what to link (dark, or else star)"},
    {"link", "B", WITH_LINKING, VALUE_POSITIVE, FIELD(linking.link),
     .help = "the linking length in mean spacings (0.2)", .group = "Linking"},
    {"link-length", "L", WITH_LINKING, VALUE_POSITIVE, FIELD(linking.link_length),
     .help = "or in the file's length unit", .group = "Linking"},
    {"min-members", "N", WITH_LINKING, VALUE_COUNT, FIELD(linking.min_members),
     .help = "the fewest in a halo (32)", .group = "Linking"},
    {"volume", "V", WITH_LINKING, VALUE_POSITIVE, FIELD(linking.volume),
     .help = "a cut-out's volume, in the file's length unit cubed", .group = "Linking"},
    {"groups-only", NULL, IN(HALOS), VALUE_NONE, FIELD(linking.groups_only),
     .help = "save time by leaving out m200c and all else that is measured in spheres"},
    {"members", "FILE", IN(HALOS), VALUE_TABLE, FIELD(halos.members),
     .help = "write each body's halo to this table"},
    {"mass-function", "FILE", IN(HALOS), VALUE_TABLE, FIELD(halos.mass_function),
     .help = "write the number density of halos per dex of mass to this table"},
    {"mass", "COLUMN", IN(HALOS), VALUE_CHOICE, FIELD(halos.mass),
     .help = "the mass that that counts, such as m200c or mvir (the group's)",
     .choices = "mass|m200c|m200m|m500c|mvir|" MASSES_BY_KIND},
    {"softening", "EPS", WITH_UNBINDING, VALUE_POSITIVE, FIELD(subhalos.def.softening),
     .help = "for the binding energies (each particle's own, or from their spacing)", .group = "Unbinding"},
    {"min-bound", "N", WITH_UNBINDING, VALUE_COUNT, FIELD(subhalos.def.min_bound),
     .help = "the fewest particles in a subhalo (20)", .group = "Unbinding"},
    {"unseen-mass", "HOW", WITH_UNBINDING, VALUE_CHOICE, FIELD(unseen_mass),
     .help = "allow, none, or auto: take galaxies to be bound by dark matter if the file lacks it",
     .choices = "auto|allow|none", .group = "Unbinding"},
    {"members", "FILE", IN(SUBHALOS), VALUE_TABLE, FIELD(subhalos.members),
     .help = "write each particle's subhalo to this table"},
    {"halos", "FILE", IN(SUBHALOS), VALUE_TABLE, FIELD(subhalos.halos),
     .help = "write the halos that they are in to this table"},
    {"mass-function", "FILE", IN(SUBHALOS), VALUE_TABLE, FIELD(subhalos.mass_function),
     .help = "write the number density of galaxies per dex of stellar mass to this table"},
    {"mass", "COLUMN", IN(SUBHALOS), VALUE_CHOICE, FIELD(subhalos.mass),
     .help = "the mass that that counts (star_mass, or without stars the bound mass)",
     .choices = "mass|star_mass_30kpc|" MASSES_BY_KIND},

    /* trees */
    {"overwrite", NULL, IN(TREES), VALUE_NONE, FIELD(trees.overwrite),
     .help = "replace earlier trees and catalogues there"},

    /* power */
    {"mesh", "N", IN(POWER), VALUE_COUNT, FIELD(power.mesh),
     .help = "nodes across the longest side (2 to 4 for each mean spacing)", .most = HW_MAX_MESH,
     .group = "Measuring"},
    {"shot-noise", "HOW", IN(POWER), VALUE_CHOICE, FIELD(power.shot_noise),
     .help = "subtract, keep, or auto: subtract it from tracers such as halos, but not from a whole "
             "simulation's matter",
     .choices = "auto|subtract|keep", .group = "Measuring"},
    {"kinds", "KINDS", IN(POWER), VALUE_KINDS, FIELD(power.kinds), .help = "what to measure (all but sites)"},

    /* render */
    {"color", "BY", IN(RENDER), VALUE_CHOICE, FIELD(render.color),
     .help = "density (the default), motion or galaxy", .choices = COLORINGS, .group = "Drawing"},
    {"galaxy", "ID", IN(RENDER), VALUE_GALAXY, FIELD(render.galaxy),
     .help = "draw this one from close by: an id, a label, or largest", .group = "Drawing"},
    {"kinds", "KINDS", IN(RENDER), VALUE_KINDS, FIELD(render.kinds),
     .help = "what to draw (star,gas, or else dark)", .group = "Drawing"},
    {"size", "PIXELS", IN(RENDER), VALUE_COUNT, FIELD(render.size), .help = "along the longer side (1024)",
     .most = HW_LARGEST_PICTURE_SIZE, .group = "Drawing"},
    {"axis", "x|y|z", IN(RENDER), VALUE_CHOICE, FIELD(render.axis),
     .help = "look along this axis of a volume (z)", .choices = "x|y|z", .group = "Drawing"},
    {"center", "X,Y,Z", IN(RENDER), VALUE_NUMBERS, FIELD(render.center),
     .help = "put this point in the middle", .most = 3, .length = FIELD(render.center_count),
     .group = "Drawing"},
    {"slab", "DEPTH", IN(RENDER), VALUE_POSITIVE, FIELD(render.slab),
     .help = "draw only a slab this deep, round the centre", .group = "Drawing"},
    {"zoom", "TIMES", IN(RENDER), VALUE_POSITIVE, FIELD(render.zoom), .help = "magnify this many times",
     .group = "Drawing"},
    {"width", "L", IN(RENDER), VALUE_POSITIVE, FIELD(render.width),
     .help = "or show a square this wide, in the file's length unit", .group = "Drawing"},
    {"bare", NULL, IN(RENDER), VALUE_NONE, FIELD(render.bare),
     .help = "leave out the scale bar and the colour bar", .group = "Drawing"},

    /* convert */
    {"thin", "N", IN(CONVERT), VALUE_COUNT, FIELD(job.thin),
     .help = "keep this many particles, chosen at random, with the same total mass"},
    {"seed", "S", IN(CONVERT), VALUE_WHOLE, FIELD(job.thinning_seed), .help = "which of them (1)"},

    /* Gravity */
    {"law", "NAME", WITH_GRAVITY, VALUE_CHOICE, FIELD(gravity.law),
     .help = "classic (the default in a field's sheet) or exact", .choices = "classic|exact", .group = "Law"},
    {"block", "B", WITH_GRAVITY, VALUE_COUNT, FIELD(gravity.block),
     .help = "cells across a classic mesh block (by the device)", .group = "Law"},
    {"softening", "EPS", WITH_GRAVITY, VALUE_NOT_NEGATIVE, FIELD(gravity.softening),
     .help = "for every particle (its own; else 0.5 cells, or from their spacing)"},
    {"accuracy", "RMS", WITH_GRAVITY, VALUE_POSITIVE, FIELD(gravity.accuracy),
     .help = "the exact law's force error, from 0.0001 to 0.01 (0.003)", .group = "Law"},
    {"check", NULL, IN(FORCES), VALUE_NONE, FIELD(forces.check),
     .help = "measure that error on a sample, against an Ewald sum"},
    {"potential", NULL, IN(FORCES), VALUE_NONE, FIELD(job.potential),
     .help = "add the column potential, with G = 1"},
    {"potential", NULL, IN(RUN) | IN(CONVERT), VALUE_NONE, FIELD(job.potential),
     .help = "add the dataset Potential to snapshots"},
    {"max-substeps", "N", IN(RUN), VALUE_COUNT, FIELD(gravity.max_substeps),
     .help = "most parts of a step in a close pass (256; exact law: automatic)",
     .most = HW_MAX_EXACT_SUBSTEPS, .group = "Substepping"},

    /* Every command */
    {"field", "WxH", EVERYWHERE, VALUE_SIDES, FIELD(job.size), .help = "a table's size, in cells", .most = 3,
     .length = FIELD(job.sides), .group = "Space"},
    {"box", "SIDE", EVERYWHERE, VALUE_SIDES, FIELD(job.size),
     .help = "its size in physical units, such as 100 or 100x100x50", .most = 3, .length = FIELD(job.sides),
     .group = "Space"},
    {"open", NULL, EVERYWHERE, VALUE_NONE, FIELD(job.open),
     .help = "no box, for an isolated system (the default for a snapshot that has none and does not expand)",
     .group = "Space"},
    {"wrap", NULL, EVERYWHERE, VALUE_NONE, FIELD(job.wrap),
     .help = "fold positions that lie far outside the box into it"},
    {"units", "L,M,V", EVERYWHERE, VALUE_UNITS, FIELD(job.units),
     .help = "what those are, such as kpc,Msun,km/s or Mpc/h,1e10Msun/h,km/s", .group = "Space"},
    {"columns", "LIST", EVERYWHERE, VALUE_COLUMNS, FIELD(job.columns),
     .help = "a table's, by name (x=ra,y=dec) or, with no header, in order (x,y,_,mass)"},
    {"omega-m", "X", EVERYWHERE, VALUE_NUMBER, FIELD(job.cosmology.omega_matter),
     .help = "the matter density (the header's; lcdm: 0.3153)", .group = "Cosmology"},
    {"omega-lambda", "X", EVERYWHERE, VALUE_NUMBER, FIELD(job.cosmology.omega_lambda),
     .help = "the dark energy's (the header's; lcdm: what makes space flat)", .group = "Cosmology"},
    {"omega-r", "X", EVERYWHERE, VALUE_NUMBER, FIELD(job.cosmology.omega_radiation),
     .help = "the radiation's (the header's, or 0)", .group = "Cosmology"},
    {"omega-nu", "X", EVERYWHERE, VALUE_NUMBER, FIELD(job.cosmology.omega_neutrinos),
     .help = "the massive neutrinos', which stay smooth (the header's, or 0)", .group = "Cosmology"},
    {"w0", "X", EVERYWHERE, VALUE_NUMBER, FIELD(job.cosmology.w0),
     .help = "the dark energy's equation of state today (the header's, or -1)", .group = "Cosmology"},
    {"wa", "X", EVERYWHERE, VALUE_NUMBER, FIELD(job.cosmology.wa),
     .help = "its slope, in w = w0 + wa (1 - a) (the header's, or 0)", .group = "Cosmology"},
    {"hubble", "H", EVERYWHERE, VALUE_NUMBER, FIELD(job.cosmology.hubble),
     .help = "h, which is H0 over 100 km/s/Mpc (the header's; lcdm: 0.6736)", .group = "Cosmology"},
    {"star-types", "LIST", EVERYWHERE, VALUE_PARTICLE_TYPES, FIELD(job.star_types),
     .help = "which of a snapshot's types are stars (4; and 2,3 without expansion)"},
    {"threads", "N", EVERYWHERE, VALUE_COUNT, FIELD(job.threads),
     .help = "how many (every core that it may use)", .most = HW_MAX_THREADS, .group = "Space"},
    {"json", NULL, EVERYWHERE, VALUE_NONE, FIELD(json), .help = "print the summary as one JSON object"},
    {"progress", NULL, EVERYWHERE, VALUE_NONE, FIELD(progress),
     .help = "show the progress bar even without a terminal"},
    {"help", NULL, EVERYWHERE, VALUE_NONE, FIELD(help), .help = "show this"},
};
// NOLINTEND(bugprone-sizeof-expression)

const size_t OPTION_COUNT = sizeof OPTIONS / sizeof *OPTIONS;

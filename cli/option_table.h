/* The one list of commands and options. The parser, the help, the manual page and Python's keyword arguments
 * all follow from it, so a new option is a field of a job and a row of the table. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "halowell/jobs.h"

typedef enum command {
    RUN,
    INDEX,
    HALOS,
    SUBHALOS,
    TREES,
    POWER,
    FORCES,
    RENDER,
    CONVERT,
    INFO,
    COMMAND_COUNT
} command;

#define IN(command) (1U << (command))
enum { EVERYWHERE = IN(COMMAND_COUNT) - 1 };

typedef struct command_help {
    const char *name, *usage, *summary, *examples;
} command_help;

extern const command_help COMMANDS[COMMAND_COUNT];

enum { MOST_OUTPUTS = 8 };

/* What the options fill. */
typedef struct request {
    command command;
    bool help, json, progress;
    hw_job job;
    hw_gravity_options gravity; /* for `run` and `forces` alike */
    hw_halos_def linking;       /* for `halos`, `subhalos` and `trees` alike */
    const char *unseen_mass;    /* for the last two */
    hw_run_job run;
    hw_index_job index;
    hw_halos_job halos;
    hw_subhalos_job subhalos;
    hw_trees_job trees; /* it takes its definition from `subhalos` */
    hw_power_job power;
    hw_forces_job forces;
    hw_render_job render;

    const char *output;                /* the value of --out */
    const char *outputs[MOST_OUTPUTS]; /* every file or folder that was named for writing */
    size_t output_count;

    /* The memory that the pointers above point into. */
    char **files; /* the words that are no options */
    size_t file_count;
    struct given_value *given; /* one for each row of the table */
} request;

/* What an option's value may be. */
typedef enum value_type {
    VALUE_NONE, /* a switch */
    VALUE_CHOICE,
    VALUE_INPUT,   /* the path of a file to read */
    VALUE_OUTPUT,  /* that of a file or folder to write, whose name the job checks */
    VALUE_TABLE,   /* that of a table to write */
    VALUE_PICTURE, /* that of a PNG picture to write */
    VALUE_WHOLE,   /* from 0 up */
    VALUE_COUNT,   /* from 1 to the row's `most` */
    VALUE_NUMBER,
    VALUE_POSITIVE,
    VALUE_NOT_NEGATIVE,
    VALUE_NUMBERS, /* up to the row's `most`, with commas between them */
    VALUE_SIDES,   /* up to three numbers, with x between them */
    VALUE_KINDS,
    /* The job itself reads the text of these. */
    VALUE_UNITS,
    VALUE_COLUMNS,
    VALUE_PARTICLE_TYPES,
    VALUE_GALAXY
} value_type;

/* How a field of the request holds its value. A pointer is for a field whose 0 is not the default. */
typedef enum field_type { FIELD_IN_PLACE, FIELD_POINTER } field_type;

typedef struct request_field {
    size_t offset, size;
    field_type type;
} request_field;

typedef struct option {
    const char *name;
    const char *argument; /* what the help calls its value */
    unsigned commands;    /* as bits. An option that fills another field in another command has another row */
    value_type type;
    request_field field;
    const char *help;
    int most;             /* for a count, 0 is INT_MAX */
    request_field length; /* where a list's length goes */
    const char *choices;  /* with | between them. The job checks them */
    const char *group;    /* the class of halowell.options by which Python's calls on arrays take it too */
} option;

/* In the order of the help. */
extern const option OPTIONS[];
extern const size_t OPTION_COUNT;

#endif

#include "options.h"

#include <assert.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "io/output.h"
#include "io/text/names.h"
#include "mistakes.h"
#include "values.h"

void print_commands(FILE *to) {
    fputs("Halowell " HW_VERSION
          ": a gravity engine and galaxy index\n\nUsage: halowell COMMAND [OPTION...]\n\n",
          to);
    for (int i = 0; i < COMMAND_COUNT; i++) fprintf(to, "  %-9s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\nTry `halowell run --out universe`, or `halowell COMMAND --help`.\n", to);
}

static void list_options(command which, struct poptOption *table) {
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const option *row = &OPTIONS[i];
        if (!(row->commands & IN(which))) continue;
        *table++ = (struct poptOption){.longName = row->name,
                                       .shortName = strcmp(row->name, "help") == 0 ? 'h' : '\0',
                                       .argInfo = row->type == VALUE_NONE ? POPT_ARG_NONE : POPT_ARG_STRING,
                                       .val = (int)i + 1,
                                       .descrip = row->help,
                                       .argDescrip = row->argument};
    }
}

/* NULL if the option was not given. */
static const char *text_of(const request *asked, const char *name) {
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (asked->given[i].text && strcmp(OPTIONS[i].name, name) == 0) return asked->given[i].text;
    return NULL;
}

/* The options that take a list. For any other, a later value simply replaces an earlier one. */
static bool holds_several(const option *row) {
    return row->type == VALUE_KINDS || row->type == VALUE_COLUMNS || row->type == VALUE_PARTICLE_TYPES ||
           (row->type == VALUE_NUMBERS && row->field.type == FIELD_POINTER);
}

static hw_status collect(request *asked, poptContext context, hw_error *error) {
    const command_help *about = &COMMANDS[asked->command];
    int found;
    while ((found = poptGetNextOpt(context)) > 0) {
        const option *row = &OPTIONS[found - 1];
        char **text = &asked->given[found - 1].text;
        if (*text && holds_several(row))
            return HW_FAIL(error, HW_BAD_USAGE,
                           "--%s is there twice; give it once, with commas between its items", row->name);
        free(*text);
        *text = row->type == VALUE_NONE ? strdup("") : poptGetOptArg(context);
    }
    if (found == POPT_ERROR_BADOPT) return refuse_option(poptBadOption(context, 0), asked->command, error);
    if (found != -1)
        return HW_FAIL(error, HW_BAD_USAGE, "%s: %s; see `halowell %s --help`", poptBadOption(context, 0),
                       poptStrerror(found), about->name);
    asked->help = text_of(asked, "help");
    if (asked->help) {
        poptPrintHelp(context, stdout, 0);
        printf("\nFor example:\n%s", about->examples);
    }
    size_t most_files = asked->command == TREES ? SIZE_MAX : asked->command != RUN;
    while (asked->file_count < most_files && poptPeekArg(context)) {
        char *file = strdup(poptGetArg(context));
        if (!file) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
        asked->files[asked->file_count++] = file;
    }
    if (asked->help || !poptPeekArg(context)) return HW_OK;
    return HW_FAIL(error, HW_BAD_USAGE, "'%s' is not expected here; the form is `halowell %s`",
                   poptPeekArg(context), about->usage);
}

static hw_status read_words(request *asked, int argc, const char **argv, hw_error *error) {
    struct poptOption *table = calloc(OPTION_COUNT + 1, sizeof *table);
    if (!table) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    list_options(asked->command, table);
    argv[0] = "halowell"; /* which the help prints before the usage */
    poptContext context = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(context, COMMANDS[asked->command].usage);
    hw_status status = collect(asked, context, error);
    poptFreeContext(context);
    free(table);
    return status;
}

static hw_status list_output(request *asked, const option *row, const char *path, hw_error *error) {
    if (row->type != VALUE_OUTPUT && row->type != VALUE_TABLE && row->type != VALUE_PICTURE) return HW_OK;
    assert(asked->output_count < MOST_OUTPUTS);
    asked->outputs[asked->output_count++] = path;
    return row->type == VALUE_OUTPUT ? HW_OK : check_output_name(row, path, error);
}

static hw_status check_together(const request *asked, hw_error *error) {
    if (hw_is_dash(asked->job.input) && hw_is_dash(asked->index.wells))
        return HW_FAIL(error, HW_BAD_USAGE, "standard input can be FILE or --wells, not both");
    if (text_of(asked, "field") && text_of(asked, "box"))
        return HW_FAIL(error, HW_BAD_USAGE, "give --field for cells or --box for physical units, not both");
    if (hw_is_dash(asked->run.folder) || hw_is_dash(asked->trees.folder))
        return HW_FAIL(error, HW_BAD_USAGE, "%s's --out is a folder, so it cannot be -",
                       asked->command == RUN ? "a run" : "this command");
    return HW_OK;
}

hw_status request_parse(request *asked, int argc, const char **argv, hw_error *error) {
    *asked = (request){0};
    while (asked->command < COMMAND_COUNT && strcmp(argv[0], COMMANDS[asked->command].name) != 0)
        asked->command++;
    if (asked->command == COMMAND_COUNT) return refuse_command(argv[0], error);
    asked->given = calloc(OPTION_COUNT, sizeof *asked->given);
    asked->files = calloc((size_t)argc, sizeof *asked->files);
    if (!asked->given || !asked->files) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    HW_TRY(read_words(asked, argc, argv, error));
    if (asked->help) return HW_OK;

    if (asked->command != TREES) asked->job.input = asked->files[0];
    asked->trees.snapshots = (const char *const *)asked->files;
    asked->trees.snapshot_count = asked->file_count;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (!asked->given[i].text) continue;
        HW_TRY(list_output(asked, &OPTIONS[i], asked->given[i].text, error));
        HW_TRY(read_value(&OPTIONS[i], &asked->given[i], asked, error));
    }
    asked->output = text_of(asked, "out");
    asked->job.physical = text_of(asked, "box");
    asked->run.gravity = asked->forces.gravity = asked->gravity;
    asked->halos.def = asked->subhalos.def.halos = asked->linking;
    int unseen;
    HW_TRY(hw_choose("--unseen-mass", asked->unseen_mass, (const char *[]){"auto", "allow", "none", NULL},
                     &unseen, error));
    asked->subhalos.def.unseen_mass = (hw_unseen_mass)unseen;
    asked->trees.def = asked->subhalos.def;
    return check_together(asked, error);
}

hw_status request_do(const request *asked, hw_report *report, hw_error *error) {
    const hw_job *job = &asked->job;
    switch (asked->command) {
    case RUN: return hw_job_run(job, &asked->run, report, error);
    case INDEX: return hw_job_index(job, &asked->index, report, error);
    case HALOS: return hw_job_halos(job, &asked->halos, report, error);
    case SUBHALOS: return hw_job_subhalos(job, &asked->subhalos, report, error);
    case TREES: return hw_job_trees(job, &asked->trees, report, error);
    case POWER: return hw_job_power(job, &asked->power, report, error);
    case FORCES: return hw_job_forces(job, &asked->forces, report, error);
    case RENDER: return hw_job_render(job, &asked->render, report, error);
    case CONVERT: return hw_job_convert(job, asked->output, report, error);
    default: return hw_job_info(job, report, error);
    }
}

void request_free(request *asked) {
    for (size_t i = 0; asked->given && i < OPTION_COUNT; i++) {
        free(asked->given[i].text);
        free(asked->given[i].list);
    }
    free(asked->given);
    for (size_t i = 0; i < asked->file_count; i++) free(asked->files[i]);
    free((void *)asked->files);
}

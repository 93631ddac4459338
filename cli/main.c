#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "io/output.h"
#include "manual.h"
#include "options.h"
#include "progress_bar.h"
#include "ranks/launch.h"
#include "signals.h"
#include "summary.h"

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_SIGNALLED = 128 };

/* Quotes a word, so that a shell reads it back unchanged. */
static void print_quoted(const char *word) {
    bool plain =
        word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+-")] == '\0';
    fputs(plain ? "" : "'", stderr);
    for (; *word; word++) *word == '\'' ? fputs("'\\''", stderr) : fputc(*word, stderr);
    fputs(plain ? "" : "'", stderr);
}

static void print_resume_command(const char *program, const request *asked, const hw_report *report) {
    const char *const words[] = {program, "run", "--from", report->resume_path, "--out", asked->output};
    fputs("To go on:", stderr);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        fputc(' ', stderr);
        print_quoted(words[i]);
    }
    /* The end is repeated, so that the resumed run stops there even with another --out. */
    if (asked->run.until != 0) fprintf(stderr, " --until %.15g", asked->run.until);
    fputc('\n', stderr);
}

static bool writes_to_standard_output(const request *asked) {
    for (size_t i = 0; i < asked->output_count; i++)
        if (hw_is_standard_output(asked->outputs[i])) return true;
    return false;
}

static hw_status write_summary(const request *asked, const hw_report *report, hw_error *error) {
    if (asked->json) {
        char *json = summary_as_json(asked, report);
        if (!json) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
        puts(json);
        free(json);
    } else {
        /* The summary goes to stderr, so that it does not end up in the table. */
        if (writes_to_standard_output(asked)) dup2(STDERR_FILENO, STDOUT_FILENO);
        print_summary(asked, report);
    }
    /* A closed pipe is no failure, since the job's files are written. */
    return fflush(stdout) == 0 || errno == EPIPE
               ? HW_OK
               : HW_FAIL(error, HW_IO_FAILED, "cannot write the summary: %s", strerror(errno));
}

static hw_status serve(request *asked, hw_report *report, hw_error *error) {
    progress_bar bar;
    catch_signals(writes_to_standard_output(asked));
    asked->job.progress = progress_begin(&bar, asked->progress);
    hw_status status =
        hw_all_ranks() && (hw_is_dash(asked->job.input) || hw_is_dash(asked->index.wells))
            ? HW_FAIL(error, HW_UNSUPPORTED, "standard input cannot be shared among MPI ranks; give a file")
            : request_do(asked, report, error);
    progress_end(&bar);
    status = hw_ranks_finish(hw_all_ranks(), status, error);
    if (!hw_is_root(hw_all_ranks())) return status;
    if (status == HW_OK) {
        for (size_t i = 0; i < report->note_count; i++)
            fprintf(stderr, "halowell: note: %s\n", report->notes[i]);
        report->note_count = 0;
        return write_summary(asked, report, error);
    }
    /* A run that reports its energy reached its end, and failed only the energy check. So it has results to
     * summarise. */
    if (report->has_energy) write_summary(asked, report, NULL);
    return status;
}

/* One line, with any notes that were not yet printed, since they can explain it. */
static void print_failure(const hw_error *error, const hw_report *report) {
    fprintf(stderr, "halowell: %s", error->message);
    for (size_t i = 0; i < report->note_count; i++) fprintf(stderr, " (note: %s)", report->notes[i]);
    fputc('\n', stderr);
}

/* Otherwise a result could be opened in a closed stream's place, and get the progress lines. */
static void fill_closed_streams(void) {
    int spare = open("/dev/null", O_RDWR);
    while (spare >= 0 && spare <= STDERR_FILENO) spare = open("/dev/null", O_RDWR);
    if (spare >= 0) close(spare);
}

/* A signal may have reached only one rank. After a failure the collectives are silent, so this goes round
 * them. */
static int agree_on_signal(const hw_ranks *ranks) {
    uint64_t number = (uint64_t)stopping_signal();
    if (ranks) ranks->transport.reduce(&number, 1, HW_MAXIMUM);
    return (int)number;
}

int main(int argc, const char **argv) {
    if (argc == 3 && strcmp(argv[1], "help") == 0) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_commands(argc < 2 ? stderr : stdout);
        return argc < 2 ? EXIT_USAGE : EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) return puts("halowell " HW_VERSION) == EOF;

    if (strcmp(argv[1], "--manual") == 0) {
        print_manual();
        return EXIT_DONE;
    }

    fill_closed_streams();
    hw_set_all_ranks(launch_ranks());
    bool is_root = hw_is_root(hw_all_ranks());
    /* Only the root prints, even the help. The others keep stderr, for what MPI itself has to say. */
    if (!is_root && !freopen("/dev/null", "w", stdout)) return EXIT_FAILED;
    request asked;
    hw_report report = {0};
    hw_error error;
    hw_status status = request_parse(&asked, argc - 1, argv + 1, &error);
    status = hw_ranks_agree(hw_all_ranks(), status, &error);
    if (status == HW_OK && !asked.help) status = serve(&asked, &report, &error);
    if (status != HW_OK && is_root) print_failure(&error, &report);
    if (*report.resume_path && is_root) print_resume_command(argv[0], &asked, &report);
    request_free(&asked);
    int signal_number = agree_on_signal(hw_all_ranks());
    end_ranks();
    if (status == HW_CANCELLED) return EXIT_SIGNALLED + signal_number;
    if (status == HW_BAD_USAGE) return EXIT_USAGE;
    return status == HW_OK ? EXIT_DONE : EXIT_FAILED;
}

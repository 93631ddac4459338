#include "progress_bar.h"

#include <stdio.h>
#include <unistd.h>

#include "base/ranks/ranks.h"
#include "base/seconds.h"
#include "signals.h"

enum { WIDTH = 40, PERCENT_PER_LINE = 10 };

/* In seconds. A log gets a line now and then, and a quick job shows nothing. */
static const double TERMINAL_PAUSE = 0.05, LOG_PAUSE = 10;

static bool tell(void *context, const char *stage, double done) {
    progress_bar *bar = context;
    int percent = (int)(100 * done);
    double now = hw_seconds();
    bool due = now >= bar->next_drawing && (percent != bar->percent || stage != bar->stage);
    if (bar->wanted && !bar->on_terminal) due = percent / PERCENT_PER_LINE != bar->percent / PERCENT_PER_LINE;
    if (due && hw_is_root(hw_all_ranks())) {
        static const char full[WIDTH + 1] = "########################################";
        fprintf(stderr, bar->on_terminal ? "\r%-8s [%-*.*s] %3d%%" : "%-8s [%-*.*s] %3d%%\n", stage, WIDTH,
                percent * WIDTH / 100, full, percent);
        bar->next_drawing = now + (bar->on_terminal ? TERMINAL_PAUSE : LOG_PAUSE);
        bar->showing = bar->on_terminal;
        bar->stage = stage;
        bar->percent = percent;
    }
    return stopping_signal() == 0;
}

hw_progress progress_begin(progress_bar *bar, bool wanted) {
    *bar = (progress_bar){.wanted = wanted, .on_terminal = isatty(STDERR_FILENO)};
    bar->next_drawing = hw_seconds() + (bar->on_terminal ? TERMINAL_PAUSE : LOG_PAUSE);
    return (hw_progress){tell, bar};
}

void progress_end(progress_bar *bar) {
    if (bar->showing) fputs("\r\033[K", stderr);
    bar->showing = false;
}

#include "cli/progress.h"

#include "base/machine.h"
#include "cli/command.h"
#include "cli/signals.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, FAILURES_TO_TELL = 10 };

Display display_start(bool quiet)
{
    const bool on_terminal = isatty(STDERR_FILENO);
    return (Display){.quiet = quiet,
                     .on_terminal = on_terminal,
                     .began = machine_time(),
                     .next_line = on_terminal ? 0.3 : 2};
}

void display_end(Display *display)
{
    if (display->bar_drawn)
        fputs("\r\033[K", stderr);
    display->bar_drawn = false;
}

static void draw(Display *display, const Progress *progress, double elapsed)
{
    char text[128], left[64] = "";
    if (progress->fraction > 0)
        snprintf(left, sizeof left, ", %s left",
                 format_duration(greater(elapsed * (1 / progress->fraction - 1), 1)).text);
    snprintf(text, sizeof text, "%.0f%%, %zu of %zu points%s", 100 * progress->fraction,
             progress->done + progress->failed, progress->total, left);
    if (!display->on_terminal) {
        say("%s", text);
        display->next_line = elapsed + clamp(elapsed, 5, 300);
        return;
    }
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 1 <= progress->fraction * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r[%s] %s\033[K", bar, text);
    display->bar_drawn = true;
    display->next_line = elapsed + 0.09;
}

bool display_report(const Progress *progress, void *owner)
{
    Display *display = owner;
    const double elapsed = machine_time() - display->began;
    if (progress->failure && display->failures_told++ < FAILURES_TO_TELL) {
        display_end(display);
        say("%s", progress->failure);
    }
    if (progress->device_failure) {
        display_end(display);
        say("warning: %s; the CPU solves the rest", progress->device_failure);
    }
    if (!display->quiet && progress->fraction < 1) {
        if (progress->earlier > progress->reused && !display->told_of_resume)
            say("resuming with %zu of %zu points done", progress->earlier, progress->total);
        display->told_of_resume |= progress->earlier > 0;
        if (elapsed >= display->next_line)
            draw(display, progress, elapsed);
    }
    return !stop_requested();
}

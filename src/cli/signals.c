#include "cli/signals.h"

#include "base/common.h"
#include "store/writer.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_bool stopping;

void survive_failed_writes(void)
{
    signal(SIGXFSZ, SIG_IGN);
    store_skip_exit_cleanup();
}

static void request_stop(int number)
{
    (void)number;
    stopping = true;
}

void catch_stop_signals(void)
{
    const int signals[] = {SIGINT, SIGTERM, SIGUSR1};
    const struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}

bool stop_requested(void)
{
    return stopping;
}

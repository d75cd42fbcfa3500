#include "cli/signals.h"

#include "store/writer.h"

#include <capsync/capsync.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

static atomic_bool stopping;

void survive_failed_writes(void)
{
    signal(SIGXFSZ, SIG_IGN);
    store_skip_exit_cleanup();
}

static void exit_stopped(int number)
{
    (void)number;
    static const char message[] = "capsync: stopped; the same command resumes\n";
    const bool told = write(STDERR_FILENO, message, sizeof message - 1) > 0;
    (void)told;
    _exit(CAPSYNC_STOPPED);
}

/* Setting up a huge fleet cannot be interrupted. Finished points are saved before that is waited
   for, and the file is safe at any moment, so the timer loses nothing. */
static void request_stop(int number)
{
    (void)number;
    static const struct itimerval grace = {.it_value = {.tv_sec = 1, .tv_usec = 700000}};
    if (!atomic_exchange(&stopping, true))
        setitimer(ITIMER_REAL, &grace, NULL);
}

static void on_stop_signals(void (*handler)(int))
{
    const int signals[] = {SIGINT, SIGTERM, SIGUSR1};
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}

void exit_on_stop_signals(void)
{
    on_stop_signals(exit_stopped);
}

void catch_stop_signals(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = exit_stopped}, NULL);
    on_stop_signals(request_stop);
}

bool stop_requested(void)
{
    return stopping;
}

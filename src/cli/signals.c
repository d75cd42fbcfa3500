#include "cli/signals.h"

#include "store/writer.h"

#include <capsync/capsync.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGUSR1};
static void (*stop_handler)(int);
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
    stop_handler = handler;
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &action, NULL);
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

static struct {
    sigset_t signals, mask_before;
    pthread_t thread;
    atomic_bool is_on;
} watch;

static void *watch_signals(void *unused)
{
    static const struct timespec pause = {.tv_nsec = 10000000};
    while (watch.is_on) {
        const int number = sigtimedwait(&watch.signals, NULL, &pause);
        if (number > 0)
            stop_handler(number);
    }
    return unused;
}

void begin_signal_watch(void)
{
    sigemptyset(&watch.signals);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&watch.signals, stop_signals[i]);
    pthread_sigmask(SIG_BLOCK, &watch.signals, &watch.mask_before);
    watch.is_on = true;
    if (pthread_create(&watch.thread, NULL, watch_signals, NULL) != 0)
        watch.is_on = false; /* a signal then waits for the end of the watch */
}

void end_signal_watch(void)
{
    if (atomic_exchange(&watch.is_on, false))
        pthread_join(watch.thread, NULL);
    pthread_sigmask(SIG_SETMASK, &watch.mask_before, NULL);
}

#include "cli/python.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 128, LONG_PATH = PATH_MAX + 128, PICTURE_DESCRIPTOR = 3 };

/* The package lies at a fixed place relative to the program, both when built and when installed,
   so either tree can be moved. */
static bool find_package(char *folder, Error *error)
{
    static const char *const places[] = {"share/capsync", CAPSYNC_DATA_FROM_BIN};
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return FAIL(error, "cannot find where capsync is installed: %s", strerror(errno));
    const char *bin = dirname(program);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        snprintf(folder, LONG_PATH, "%s/%s/capsync_plots", bin, places[i]);
        if (access(folder, R_OK) == 0)
            return true;
    }
    return FAIL(error, "the plotting package is not at %s; reinstall capsync", folder);
}

/* Importing the modules, rather than only looking for them, would take a second. */
static bool can_plot(char *python)
{
    char *const arguments[] = {python, "-c",
                               "import importlib.util as u, sys; "
                               "sys.exit(not (u.find_spec('h5py') and u.find_spec('matplotlib')))",
                               NULL};
    posix_spawn_file_actions_t silence;
    posix_spawn_file_actions_init(&silence);
    posix_spawn_file_actions_addopen(&silence, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = 1;
    if (posix_spawnp(&child, python, &silence, NULL, arguments, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&silence);
    return status == 0;
}

/* The first python3 on the PATH is often not the one that has the system's packages. */
static bool find_python(char *python, Error *error)
{
    const char *chosen = getenv("CAPSYNC_PYTHON"), *path = getenv("PATH");
    if (chosen && *chosen) {
        snprintf(python, LONG_PATH, "%s", chosen);
        if (can_plot(python))
            return true;
        return FAIL(error, "CAPSYNC_PYTHON (%s) is not a Python with matplotlib and h5py", chosen);
    }
    for (const char *folder = path ? path : ""; *folder; folder += *folder == ':') {
        const int length = (int)strcspn(folder, ":");
        snprintf(python, LONG_PATH, "%.*s/python3", length, folder);
        if (access(python, X_OK) == 0 && can_plot(python))
            return true;
        folder += length;
    }
    snprintf(python, LONG_PATH, "/usr/bin/python3");
    if (can_plot(python))
        return true;
    return FAIL(error, "plotting needs Python 3 with matplotlib and h5py; install them (Debian: "
                       "python3-matplotlib python3-h5py), or name one in CAPSYNC_PYTHON");
}

/* As `system` does, this leaves an interrupt to the child, and so lives to clean up. */
static int run_and_wait(char *const *command, int picture)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, picture, PICTURE_DESCRIPTOR);
    pid_t child;
    int status = -1;
    errno = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (errno != 0)
        return -1;
    signal(SIGINT, SIG_IGN);
    waitpid(child, &status, 0);
    return status;
}

bool run_plots(const char *const *arguments, int picture, Error *error)
{
    char folder[LONG_PATH], python[LONG_PATH];
    if (!find_package(folder, error) || !find_python(python, error))
        return false;
    /* The folder that holds the package takes the place of the current one on the module path. */
    char launcher[] = "import sys; sys.path[0] = sys.argv.pop(1); "
                      "from capsync_plots.cli import main; sys.exit(main())";
    char *command[MAX_ARGUMENTS + 6] = {python, "-B", "-c", launcher, dirname(folder)};
    for (size_t i = 0; i < MAX_ARGUMENTS && arguments[i]; i++)
        command[5 + i] = (char *)arguments[i];
    /* Like the rest of capsync, plots read with no lock. HDF5 looks at this when it is loaded. */
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", true);
    const int status = run_and_wait(command, picture);
    if (status < 0)
        return FAIL(error, "cannot run %s: %s", python, strerror(errno));
    if (status == 0)
        return true;
    if (!WIFEXITED(status))
        return FAIL(error, "drawing was ended by a signal: %s", strsignal(WTERMSIG(status)));
    *error = (Error){.fault = WEXITSTATUS(status) == 2 ? FAULT_INPUT : FAULT_RUNTIME};
    return false;
}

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

typedef struct {
    char python[LONG_PATH];
    char packages[LONG_PATH]; /* the folder that takes the current one's place on the module path */
} Interpreter;

/* The package lies at a fixed place relative to the program, both when built and when installed,
   so either tree can be moved. pip puts it in neither place, but on its Python's own path. */
static void find_packages(const char *bin, char *folder)
{
    snprintf(folder, LONG_PATH, "%s/python/capsync_plots", bin);
    const bool is_built = access(folder, R_OK) == 0;
    snprintf(folder, LONG_PATH, "%s/%s", bin, is_built ? "python" : CAPSYNC_PYTHON_FROM_BIN);
}

/* Importing the modules, rather than only looking for them, would take a second. */
static bool can_plot(Interpreter *interpreter)
{
    char search[] = "import sys; sys.path[0] = sys.argv[1]; from importlib.util import find_spec; "
                    "sys.exit(not all(map(find_spec, ['h5py', 'matplotlib', 'capsync_plots'])))";
    char *const arguments[] = {interpreter->python, "-c", search, interpreter->packages, NULL};
    posix_spawn_file_actions_t silence;
    posix_spawn_file_actions_init(&silence);
    posix_spawn_file_actions_addopen(&silence, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = 1;
    if (posix_spawnp(&child, interpreter->python, &silence, NULL, arguments, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&silence);
    return status == 0;
}

static bool try_folder(Interpreter *interpreter, const char *folder, size_t length)
{
    snprintf(interpreter->python, LONG_PATH, "%.*s/python3", (int)length, folder);
    return access(interpreter->python, X_OK) == 0 && can_plot(interpreter);
}

/* The first python3 on the PATH is often not the one that has the packages. */
static bool find_interpreter(Interpreter *interpreter, Error *error)
{
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return FAIL(error, "cannot find where capsync is installed: %s", strerror(errno));
    const char *bin = dirname(program), *chosen = getenv("CAPSYNC_PYTHON"), *path = getenv("PATH");
    find_packages(bin, interpreter->packages);
    if (chosen && *chosen) {
        snprintf(interpreter->python, LONG_PATH, "%s", chosen);
        if (can_plot(interpreter))
            return true;
        return FAIL(error,
                    "CAPSYNC_PYTHON (%s) is not a Python with matplotlib and h5py, or capsync's "
                    "own package capsync_plots is missing",
                    chosen);
    }
    if (try_folder(interpreter, bin, strlen(bin)))
        return true;
    for (const char *folder = path ? path : ""; *folder; folder += *folder == ':') {
        const size_t length = strcspn(folder, ":");
        if (try_folder(interpreter, folder, length))
            return true;
        folder += length;
    }
    if (try_folder(interpreter, "/usr/bin", strlen("/usr/bin")))
        return true;
    return FAIL(error, "plotting needs Python 3 with matplotlib and h5py, and capsync's own "
                       "package capsync_plots; install them (Debian: "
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
    Interpreter interpreter;
    if (!find_interpreter(&interpreter, error))
        return false;
    char *python = interpreter.python;
    char launcher[] = "import sys; sys.path[0] = sys.argv.pop(1); "
                      "from capsync_plots.cli import main; sys.exit(main())";
    char *command[MAX_ARGUMENTS + 6] = {python, "-B", "-c", launcher, interpreter.packages};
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

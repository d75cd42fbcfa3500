/* capsync: will AI training jobs behind a shared power cap fall into step?

   Keys (`capsync keys`) and the names of variables are the interface: set keys as text, solve, and
   read variables by name.

       capsync_scenario *scenario = capsync_scenario_new();
       capsync_scenario_set(scenario, "throttle.delay", "0.8 T");
       capsync_result *result = capsync_solve(scenario);
       if (result)
           printf("r = %g\n", capsync_result_values(result, "dde_r", NULL)[0]);
       else
           fprintf(stderr, "%s\n", capsync_message());
       capsync_result_free(result);
       capsync_scenario_free(scenario);

   The library never prints, exits or installs signal handlers. It has three effects on the whole
   process: it turns off GSL's error handler, it turns off HDF5's printing of errors, and it uses
   FFTW's planner, under a lock of its own, so do not plan on another thread while it solves.

   Threads may use different handles at once, and share a scenario that none is changing. Unless
   HDF5 was built thread-safe, only one thread at a time may read or write result files. */
#ifndef CAPSYNC_CAPSYNC_H
#define CAPSYNC_CAPSYNC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define CAPSYNC_API __attribute__((visibility("default")))
#else
#define CAPSYNC_API
#endif

typedef struct capsync_scenario capsync_scenario;
typedef struct capsync_result capsync_result;

/* The same numbers as the command's exit status. */
typedef enum {
    CAPSYNC_OK = 0,
    CAPSYNC_FAILED = 1,    /* while running, or some point did */
    CAPSYNC_BAD_INPUT = 2, /* nothing was written */
    CAPSYNC_STOPPED = 75   /* by the progress callback; the same call resumes a result file */
} capsync_status;

CAPSYNC_API const char *capsync_version(void);

/* Why this thread's last call failed. After a function that solves, assesses or analyzes has
   succeeded, its warnings, one a line, or "". It lasts until the thread's next call. */
CAPSYNC_API const char *capsync_message(void);

/* The defaults, which are a complete scenario. NULL if memory is short. */
CAPSYNC_API capsync_scenario *capsync_scenario_new(void);

/* From a YAML file or a result file. NULL on failure. */
CAPSYNC_API capsync_scenario *capsync_scenario_load(const char *path);

/* Like --set: ("throttle.delay", "250 ms"). A swept key stops being swept. */
CAPSYNC_API capsync_status capsync_scenario_set(capsync_scenario *scenario, const char *key,
                                                const char *value);

/* Like --sweep: ("throttle.gain", "0:2:41") or ("fleet.spread", "0.01,0.02"). */
CAPSYNC_API capsync_status capsync_scenario_sweep(capsync_scenario *scenario, const char *key,
                                                  const char *values);

/* Accepts NULL. */
CAPSYNC_API void capsync_scenario_free(capsync_scenario *scenario);

/* Solves a scenario with no sweep, on the calling thread. NULL on failure. */
CAPSYNC_API capsync_result *capsync_solve(const capsync_scenario *scenario);

/* Called on the thread that called capsync_run, about ten times a second and once at the end, with
   counts of points. Return non-zero to stop. It must not call this library. */
typedef int (*capsync_progress)(size_t done, size_t total, void *user);

/* Solves every point into a result file, or resumes one that holds the same scenario. Any other
   file at `path` is refused. `threads` may be 0 for every CPU given to the process, and `progress`
   may be NULL. */
CAPSYNC_API capsync_status capsync_run(const capsync_scenario *scenario, const char *path,
                                       int threads, capsync_progress progress, void *user);

/* The same, as with --gpu=DEVICE; NULL takes the first GPU. With no such device it returns
   CAPSYNC_BAD_INPUT. The warnings say how many points were left to the CPU, and why. Signal
   handlers that the driver installs while the device opens are taken out again. */
CAPSYNC_API capsync_status capsync_run_gpu(const capsync_scenario *scenario, const char *path,
                                           const char *device, int threads,
                                           capsync_progress progress, void *user);

/* The next three take options of the commands `run`, `assess` and `analyze`, by their long names,
   in a list that ends with NULL: {"threads=4", "force", NULL}. The list itself may be NULL. */

/* Like capsync_run, but it also gives the result, and needs no file. The options are output, force,
   threads, gpu and points. `*result` is NULL on failure, unless only some points failed. */
CAPSYNC_API capsync_status capsync_solve_all(const capsync_scenario *scenario,
                                             const char *const *options, capsync_progress progress,
                                             void *user, capsync_result **result);

/* Each gives what its command prints with --json. Here and below, `*json` is for the caller to
   give to capsync_json_free, and is NULL on failure. `logs` is a list of paths that ends with NULL.

   These two call `progress` with counts of 0, on any of their threads but on one at a time. Some
   stages of an analysis, such as reading a log, do not call it. */
CAPSYNC_API capsync_status capsync_assess(const capsync_scenario *scenario,
                                          const char *const *options, capsync_progress progress,
                                          void *user, char **json);
CAPSYNC_API capsync_status capsync_analyze(const char *const *logs, const char *const *options,
                                           capsync_progress progress, void *user, char **json);

/* Describes the keys of a section, or with NULL all of them:
   {KEY: {"default", "default_rule", "meaning", "takes", "read_by": [MODEL], "common"}} */
CAPSYNC_API capsync_status capsync_keys(const char *section, char **json);

/* Accepts NULL. */
CAPSYNC_API void capsync_json_free(char *json);

/* Opens a result file. NULL on failure. */
CAPSYNC_API capsync_result *capsync_result_open(const char *path);

/* Lists a result's variables and axes:

       {"capsync_version", "scenario", "warnings": [TEXT],
        "axes": {NAME: {"units", "long_name", "type"}},
        "variables": {NAME: {"units", "long_name", "type", "axes": [NAME]}}}

   A type is "real", "integer" or "text". An axis of text has its "values" too, and a model's status
   the meaning of its "bits". The warnings include the notes that `capsync run` prints of those
   bits. */
CAPSYNC_API capsync_status capsync_result_contents(const capsync_result *result, char **json);

/* The values of a variable, or the coordinates of a numeric axis, with the last axis fastest. They
   last as long as the result. Their number goes to `count` unless that is NULL. NULL on failure. */
CAPSYNC_API const double *capsync_result_values(capsync_result *result, const char *name,
                                                size_t *count);

/* Stores the lengths of up to `room` axes in `shape`, and returns how many axes there are: 0 for
   one number, -1 on failure. */
CAPSYNC_API int capsync_result_shape(const capsync_result *result, const char *name, size_t *shape,
                                     int room);

/* "W", "Hz", "1" for a pure number, and so on. NULL on failure. */
CAPSYNC_API const char *capsync_result_unit(const capsync_result *result, const char *name);

/* Accepts NULL. */
CAPSYNC_API void capsync_result_free(capsync_result *result);

#ifdef __cplusplus
}
#endif

#endif

#include "base/solve.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>
#include <pthread.h>

enum { MAX_ITERATIONS = 200 };

static void turn_handler_off(void)
{
    gsl_set_error_handler_off();
}

void gsl_use_status_codes(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, turn_handler_off);
}

double solve_root(Function *f, void *context, double low, double high)
{
    gsl_use_status_codes();
    gsl_function function = {f, context};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    if (!solver)
        return NAN;
    int status = gsl_root_fsolver_set(solver, &function, fmin(low, high), fmax(low, high));
    const double tolerance = 1e-16 * fabs(high - low);
    for (int i = 0; status == GSL_SUCCESS && i < MAX_ITERATIONS; i++) {
        status = gsl_root_fsolver_iterate(solver);
        if (gsl_root_test_interval(gsl_root_fsolver_x_lower(solver),
                                   gsl_root_fsolver_x_upper(solver), tolerance,
                                   1e-15) == GSL_SUCCESS)
            break;
    }
    const double root = status == GSL_SUCCESS ? gsl_root_fsolver_root(solver) : NAN;
    gsl_root_fsolver_free(solver);
    return root;
}

#include "base/roots.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_min.h>
#include <gsl/gsl_roots.h>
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

double solve_root(ScalarFunction *f, void *context, double low, double high)
{
    return solve_root_roughly(f, context, low, high, 1e-16);
}

double solve_root_roughly(ScalarFunction *f, void *context, double low, double high, double share)
{
    gsl_use_status_codes();
    gsl_function function = {.function = f, .params = context};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    if (!solver)
        return NAN;
    int status = gsl_root_fsolver_set(solver, &function, fmin(low, high), fmax(low, high));
    const double tolerance = share * fabs(high - low);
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

double solve_minimum(ScalarFunction *f, void *context, double low, double inside, double high)
{
    gsl_use_status_codes();
    gsl_function function = {.function = f, .params = context};
    gsl_min_fminimizer *solver = gsl_min_fminimizer_alloc(gsl_min_fminimizer_brent);
    double least = f(inside, context);
    if (!solver)
        return least;
    int status = gsl_min_fminimizer_set(solver, &function, inside, low, high);
    for (int i = 0; status == GSL_SUCCESS && i < MAX_ITERATIONS / 5; i++) {
        least = gsl_min_fminimizer_f_minimum(solver);
        status = gsl_min_fminimizer_iterate(solver);
    }
    gsl_min_fminimizer_free(solver);
    return least;
}

#include "signal/fft.h"

#include <pthread.h>

static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

fftw_plan fft_plan_forward(size_t size, double *signal, double complex *spectrum)
{
    pthread_mutex_lock(&planner);
    fftw_plan plan = fftw_plan_dft_r2c_1d((int)size, signal, spectrum, FFTW_ESTIMATE);
    pthread_mutex_unlock(&planner);
    return plan;
}

fftw_plan fft_plan_backward(size_t size, double complex *spectrum, double *signal)
{
    pthread_mutex_lock(&planner);
    fftw_plan plan = fftw_plan_dft_c2r_1d((int)size, spectrum, signal, FFTW_ESTIMATE);
    pthread_mutex_unlock(&planner);
    return plan;
}

void fft_plan_free(fftw_plan plan)
{
    if (!plan)
        return;
    pthread_mutex_lock(&planner);
    fftw_destroy_plan(plan);
    pthread_mutex_unlock(&planner);
}

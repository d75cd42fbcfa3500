#include "device/opencl.h"

#include <dlfcn.h>
#include <pthread.h>

OpenCl opencl;
static bool is_loaded;

static bool find(void *library, const char *name, void *member)
{
    void *function = dlsym(library, name);
    memcpy(member, &function, sizeof function);
    return function != NULL;
}

/* Drivers leave threads running, so the library is never closed. */
static void load(void)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
    is_loaded = library != NULL;
#define FIND(name) is_loaded = is_loaded && find(library, "cl" #name, &opencl.name);
    OPENCL_FUNCTIONS(FIND)
}

bool opencl_load(Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded || REFUSE(error, "cannot load libOpenCL.so.1; " WHAT_TO_INSTALL);
}

bool opencl_check(cl_int status, const char *what, Error *error)
{
    if (status == CL_SUCCESS)
        return true;
    const bool lacks_memory =
        status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
    return FAIL(error, "cannot %s: %sOpenCL error %d", what, lacks_memory ? "out of memory, " : "",
                status);
}

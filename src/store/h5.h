/* The few HDF5 idioms that the store shares. */
#pragma once

#include "base/common.h"

#include <hdf5.h>

/* Stops HDF5 printing its errors, and returns file access properties that take no lock: writers
   have their own, and many cluster file systems offer none. */
hid_t h5_file_access(void);

/* Closes an identifier of any kind, unless it is invalid. */
bool h5_close(hid_t id);

/* A UTF-8 string type of that many bytes, or H5T_VARIABLE. */
hid_t h5_text_type(size_t size);

bool h5_put_text(hid_t object, const char *name, const char *text);

/* A scalar if `count` is 0. */
bool h5_put_integers(hid_t object, const char *name, const int *values, size_t count);

/* The caller frees the text; NULL if there is no such attribute. */
char *h5_get_text(hid_t object, const char *name);

bool h5_get_integer(hid_t object, const char *name, int *value);

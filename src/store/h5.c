#include "store/h5.h"

#include <stdlib.h>
#include <string.h>

hid_t h5_file_access(void)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 10, 7) && !(H5_VERS_MINOR == 12 && H5_VERS_RELEASE == 0)
    H5Pset_file_locking(access, false, true);
#endif
    return access;
}

bool h5_close(hid_t id)
{
    return id >= 0 && H5Idec_ref(id) >= 0;
}

hid_t h5_text_type(size_t size)
{
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

static bool put_attribute(hid_t object, const char *name, hid_t type, hsize_t count,
                          const void *values)
{
    const hid_t space = count ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = attribute >= 0 && H5Awrite(attribute, type, values) >= 0;
    h5_close(space);
    return h5_close(attribute) && written;
}

bool h5_put_text(hid_t object, const char *name, const char *text)
{
    const hid_t type = h5_text_type(H5T_VARIABLE);
    const bool ok = put_attribute(object, name, type, 0, &text);
    h5_close(type);
    return ok;
}

bool h5_put_integers(hid_t object, const char *name, const int *values, size_t count)
{
    return put_attribute(object, name, H5T_NATIVE_INT, count, values);
}

/* Opens an attribute that holds one value of that class. */
static hid_t open_single(hid_t object, const char *name, H5T_class_t class)
{
    if (H5Aexists(object, name) <= 0)
        return H5I_INVALID_HID;
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute), type = H5Aget_type(attribute);
    const bool fits = H5Sget_simple_extent_npoints(space) == 1 && H5Tget_class(type) == class;
    h5_close(space);
    h5_close(type);
    if (fits)
        return attribute;
    h5_close(attribute);
    return H5I_INVALID_HID;
}

char *h5_get_text(hid_t object, const char *name)
{
    const hid_t attribute = open_single(object, name, H5T_STRING);
    if (attribute < 0)
        return NULL;
    const hid_t type = H5Aget_type(attribute);
    char *text = NULL;
    if (H5Tis_variable_str(type) > 0) {
        char *stored = NULL;
        if (H5Aread(attribute, type, &stored) >= 0)
            text = strdup(stored ? stored : "");
        H5free_memory(stored);
    } else {
        text = calloc(H5Tget_size(type) + 1, 1);
        if (text)
            H5Aread(attribute, type, text);
    }
    h5_close(type);
    h5_close(attribute);
    return text;
}

bool h5_get_integer(hid_t object, const char *name, int *value)
{
    const hid_t attribute = open_single(object, name, H5T_INTEGER);
    const bool ok = attribute >= 0 && H5Aread(attribute, H5T_NATIVE_INT, value) >= 0;
    h5_close(attribute);
    return ok;
}

#include "store/output_file.h"

#include "store/writer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool output_check(const char *path, bool may_replace, Error *error)
{
    return writer_check_room(path, 0, error) &&
           (may_replace || access(path, F_OK) != 0 ||
            REFUSE(error, "'%s' exists; --force replaces it", path));
}

bool output_open(OutputFile *output, const char *path, Error *error)
{
    output->path = path;
    snprintf(output->draft, sizeof output->draft, "%s.%ld.part", path, (long)getpid());
    output->stream = fopen(output->draft, "w");
    return output->stream || FAIL(error, "cannot write '%s': %s", path, strerror(errno));
}

bool output_close(OutputFile *output, bool ok, Error *error)
{
    bool is_written = !ferror(output->stream);
    is_written &= fclose(output->stream) == 0;
    if (ok && !(is_written && rename(output->draft, output->path) == 0))
        ok = FAIL(error, "cannot write '%s': %s", output->path, strerror(errno));
    if (!ok)
        unlink(output->draft);
    return ok;
}

#include "store/output_file.h"

#include "text/units.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

Path path_with_suffix(const char *path, const char *suffix)
{
    Path longer;
    snprintf(longer.text, sizeof longer.text, "%s%s", path, suffix);
    return longer;
}

static Path folder_of(const char *path)
{
    Path copy, folder;
    snprintf(copy.text, sizeof copy.text, "%s", path);
    snprintf(folder.text, sizeof folder.text, "%s", dirname(copy.text));
    return folder;
}

bool output_check_room(const char *path, double bytes, Error *error)
{
    const Path folder = folder_of(path);
    struct statvfs disk;
    struct rlimit limit;
    if (access(folder.text, W_OK) != 0 || statvfs(folder.text, &disk) != 0)
        return REFUSE(error, "cannot write '%s': %s", path, strerror(errno));
    const double available = (double)disk.f_bavail * (double)disk.f_frsize;
    if (disk.f_blocks > 0 && bytes > available)
        return REFUSE(error,
                      "'%s' would take %s, but its disk has %s of space free; sweep fewer points, "
                      "or turn off record.spectrum, record.series or record.phases",
                      path, format_bytes(bytes).text, format_bytes(available).text);
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        bytes > (double)limit.rlim_cur)
        return REFUSE(error, "'%s' would take %s, but the file size limit (ulimit -f) is %s", path,
                      format_bytes(bytes).text, format_bytes((double)limit.rlim_cur).text);
    return true;
}

bool output_check(const char *path, bool may_replace, Error *error)
{
    return output_check_room(path, 0, error) &&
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

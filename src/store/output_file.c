#include "store/output_file.h"

#include "text/units.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MAX_LINKS = 40, PERMISSION_BITS = 0777 };

Path path_with_suffix(const char *path, const char *suffix)
{
    Path longer;
    snprintf(longer.text, sizeof longer.text, "%.*s%s", PATH_MAX, path, suffix);
    return longer;
}

static Path folder_of(Path path)
{
    return path_with_suffix(dirname(path.text), "");
}

bool output_failed(const OutputFile *output, Fault fault, Error *error)
{
    error_set(error, fault, "cannot write '%s': %s", output->path.text,
              strerror(errno ? errno : EIO));
    return false;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static Path follow_links(const char *name)
{
    Path path = path_with_suffix(name, "");
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_MAX + 1] = "/";
        if (readlink(path.text, target + 1, PATH_MAX - 1) < 0)
            break;
        path = target[1] == '/' ? path_with_suffix(target + 1, "")
                                : path_with_suffix(folder_of(path).text, target);
    }
    return path;
}

bool output_locate(OutputFile *output, const char *name, Error *error)
{
    *output = (OutputFile){.path = follow_links(name)};
    output->draft = path_with_suffix(output->path.text, ".creating");
    struct stat facts;
    if (stat(name, &facts) != 0)
        return errno == ENOENT || output_failed(output, FAULT_INPUT, error);
    if (!S_ISREG(facts.st_mode))
        return REFUSE(error, "cannot write '%s': it is %s", name,
                      S_ISDIR(facts.st_mode) ? "a directory" : "not a regular file");
    return true;
}

bool output_claim(OutputFile *output, const char *name, Error *error)
{
    if (!output_locate(output, name, error) || !lock_take(&output->lock, output->path.text, error))
        return false;
    unlink(output->draft.text); /* left by a kill, and taking up room */
    return true;
}

void output_release(OutputFile *output)
{
    if (output->lock.path)
        unlink(output->draft.text);
    lock_release(&output->lock);
}

bool output_check_room(const OutputFile *output, double bytes, Error *error)
{
    const Path folder = folder_of(output->path);
    const char *path = output->path.text;
    struct statvfs disk;
    struct rlimit limit;
    if (access(folder.text, W_OK) != 0 || statvfs(folder.text, &disk) != 0)
        return output_failed(output, FAULT_INPUT, error);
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

bool output_publish(const OutputFile *output, int descriptor)
{
    struct stat old;
    if (stat(output->path.text, &old) == 0)
        fchmod(descriptor, old.st_mode & PERMISSION_BITS);
    if (fsync(descriptor) != 0 || rename(output->draft.text, output->path.text) != 0)
        return false;
    /* This makes the new name last. The file is in place even where a folder cannot be flushed. */
    const int folder = open(folder_of(output->path).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

/* The standard output or error, if that is what the name stands for; else -1. */
static int standard_descriptor(const char *name)
{
    struct stat named, held;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (stat(name, &named) == 0 && fstat(descriptor, &held) == 0 &&
            named.st_dev == held.st_dev && named.st_ino == held.st_ino)
            return descriptor;
    return -1;
}

bool output_is_stream(const char *name)
{
    struct stat facts;
    if (stat(name, &facts) != 0 || S_ISDIR(facts.st_mode))
        return false;
    return !S_ISREG(facts.st_mode) || standard_descriptor(name) >= 0;
}

bool output_check(const char *name, bool may_replace, Error *error)
{
    if (output_is_stream(name))
        return true;
    OutputFile output;
    if (!output_claim(&output, name, error))
        return false;
    output_release(&output);
    if (!may_replace && access(name, F_OK) == 0)
        return REFUSE(error, "'%s' exists; --force replaces it", name);
    return true;
}

bool output_open(OutputFile *output, const char *name, Error *error)
{
    if (output_is_stream(name)) {
        *output = (OutputFile){.path = path_with_suffix(name, "")};
        const int standard = standard_descriptor(name);
        fflush(stdout);
        output->stream = standard >= 0 ? fdopen(dup(standard), "w") : fopen(name, "we");
    } else if (output_claim(output, name, error)) {
        output->stream = fopen(output->draft.text, "wxe");
    } else {
        return false;
    }
    if (output->stream)
        return true;
    output_failed(output, FAULT_RUNTIME, error);
    output_release(output);
    return false;
}

bool output_close(OutputFile *output, bool ok, Error *error)
{
    bool is_written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (ok && is_written && output->lock.path)
        is_written = output_publish(output, fileno(output->stream));
    if (fclose(output->stream) != 0)
        is_written = false;
    if (ok && !is_written)
        ok = output_failed(output, FAULT_RUNTIME, error);
    output_release(output);
    return ok;
}

bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

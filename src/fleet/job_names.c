#include "fleet/job_names.h"

#include "base/array.h"

bool job_names_add(JobNames *names, const char *name, size_t first_job, size_t jobs)
{
    const size_t size = strlen(name) + 1;
    if (size == 1)
        return true;
    if (!array_reserve(&names->rows, &names->capacity, names->count + 1, sizeof(NamedRow)) ||
        !array_reserve(&names->text, &names->text_capacity, names->text_size + size, 1))
        return false;
    names->rows[names->count++] =
        (NamedRow){.first_job = first_job, .jobs = jobs, .offset = names->text_size};
    memcpy(names->text + names->text_size, name, size);
    names->text_size += size;
    return true;
}

void job_names_free(JobNames *names)
{
    free(names->rows);
    free(names->text);
    *names = (JobNames){0};
}

static int compare_with_row(const void *key, const void *item)
{
    const size_t job = *(const size_t *)key;
    const NamedRow *row = item;
    if (job < row->first_job)
        return -1;
    return job >= row->first_job + row->jobs;
}

/* A name is cut between two characters, to leave room for its number. */
static int length_to_show(const char *name)
{
    enum { LONGEST = 280 };
    size_t length = strnlen(name, LONGEST);
    while (length > 0 && (name[length] & 0xc0) == 0x80)
        length--;
    return (int)length;
}

Phrase job_name(const JobNames *names, size_t job)
{
    const NamedRow *row = names->count == 0 ? NULL
                                            : bsearch(&job, names->rows, names->count,
                                                      sizeof(NamedRow), compare_with_row);
    if (!row)
        return phrase_format("job %zu", job);
    const char *name = names->text + row->offset;
    if (row->jobs == 1)
        return phrase_format("%.*s", length_to_show(name), name);
    return phrase_format("%.*s-%zu", length_to_show(name), name, job - row->first_job + 1);
}

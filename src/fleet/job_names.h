/* The names of a fleet file's jobs. A row with a count of 3 and the name "a" makes "a-1" to "a-3".
   A job with no name is called by its place on the job axis, as in "job 0". */
#pragma once

#include "text/words.h"

typedef struct {
    size_t first_job, jobs;
    size_t offset; /* of the name, in `text` */
} NamedRow;

/* A zeroed list is empty. */
typedef struct {
    NamedRow *rows;
    size_t count, capacity;
    char *text;
    size_t text_size, text_capacity;
} JobNames;

/* Rows come in order. False if memory is short. */
bool job_names_add(JobNames *names, const char *name, size_t first_job, size_t jobs);
void job_names_free(JobNames *names);

Phrase job_name(const JobNames *names, size_t job);

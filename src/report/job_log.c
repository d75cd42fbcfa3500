#include "report/job_log.h"

#include "store/output_file.h"
#include "store/slice.h"
#include "text/number.h"

#include <stdlib.h>

bool write_job_log(const Result *result, const char *path, Error *error)
{
    const Field *field = field_named(&result->layout, "dde_job_power", error);
    Slice slice = {0};
    OutputFile output;
    if (!field || !slice_read(&slice, result, field, &(Selection){0}, error) ||
        !output_open(&output, path, error)) {
        slice_free(&slice);
        return false;
    }
    const Dim *times = &result->layout.dims[field->own_dims[0]];
    const size_t jobs = slice.count / times->length;
    fputs("time (s),job,power (W)\n", output.stream);
    for (size_t i = 0; i < times->length && !ferror(output.stream); i++) {
        const ShortString time = number_rounded(times->value(times, i), 12);
        for (size_t job = 0; job < jobs; job++)
            fprintf(output.stream, "%s,%zu,%.2f\n", time.text, job, slice.values[i * jobs + job]);
    }
    slice_free(&slice);
    return output_close(&output, true, error);
}

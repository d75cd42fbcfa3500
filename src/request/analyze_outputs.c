#include "request/analyze_outputs.h"

#include "report/analysis_file.h"
#include "scenario/write.h"
#include "store/output_file.h"
#include "store/result.h"
#include "text/encoding.h"
#include "text/textfile.h"

#include <unistd.h>

/* The keys in use, after comments that say what was read, and how. NULL if memory is short. */
static char *describe_inputs(const LogAnalysis *analysis, const AnalyzeRequest *request)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    for (size_t i = 0; i < analysis->log_count; i++) {
        fputs("# log ", stream);
        write_quoted(stream, analysis->logs[i].path);
        fprintf(stream, ", %zu bytes, from %s\n", analysis->logs[i].bytes,
                number_exact(analysis->origin).text);
    }
    for (size_t i = 0; i < request->choice_count; i++) {
        fprintf(stream, "# --%s ", request->choices[i].name);
        write_quoted(stream, request->choices[i].value);
        fputc('\n', stream);
    }
    bool given[MAX_KEYS];
    for (size_t i = 0; i < key_count; i++)
        given[i] = request->scenario->entries[i].given;
    char *keys_in_use = scenario_to_yaml(request->scenario, given);
    const bool ok = keys_in_use && fputs(keys_in_use, stream) >= 0;
    free(keys_in_use);
    char *valid = fclose(stream) == 0 && ok ? escape_stray_bytes(text) : NULL;
    free(text);
    return valid;
}

static bool holds_text(const char *path, const char *text)
{
    char *held = textfile_read(path, 2 * strlen(text), PLAIN_TEXT, &(Error){0});
    const bool is_same = held && strcmp(held, text) == 0;
    free(held);
    return is_same;
}

static bool holds_analysis(const char *path, const char *inputs)
{
    Result *held = result_open(path, &(Error){0});
    const bool is_same = held && strcmp(held->provenance.scenario, inputs) == 0;
    result_close(held);
    return is_same;
}

static bool write_result(const LogAnalysis *analysis, const AnalyzeRequest *request, Error *error)
{
    if (!request->output)
        return true;
    char *inputs = describe_inputs(analysis, request);
    if (!inputs)
        return OUT_OF_MEMORY(error);
    OutputFile output;
    bool ok = output_claim(&output, request->output, error);
    if (ok && !request->force && access(request->output, F_OK) == 0 &&
        !holds_analysis(request->output, inputs))
        ok = REFUSE(error, "'%s' exists; --force replaces it", request->output);
    if (ok)
        ok = write_analysis(analysis, inputs, &output, error);
    output_release(&output);
    free(inputs);
    return ok;
}

/* Nothing is written unless both may be. */
static bool write_files(const LogAnalysis *analysis, const AnalyzeRequest *request,
                        const char *fleet, Error *error)
{
    const char *path = request->fleet_path;
    const bool may_replace = request->force || output_is_stream(path) || holds_text(path, fleet);
    OutputFile output;
    if (!output_check(path, may_replace, error) || !write_result(analysis, request, error) ||
        !output_open(&output, path, error))
        return false;
    fputs(fleet, output.stream);
    return output_close(&output, true, error);
}

bool write_analyze_outputs(const LogAnalysis *analysis, const AnalyzeRequest *request, Error *error)
{
    if (!request->fleet_path)
        return write_result(analysis, request, error);
    char *fleet = analysis_as_fleet(analysis, request->writes_hall ? &request->hall : NULL, error);
    const bool ok = fleet && write_files(analysis, request, fleet, error);
    free(fleet);
    return ok;
}

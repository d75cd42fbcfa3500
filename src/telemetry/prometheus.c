#include "telemetry/prometheus.h"

#include "base/machine.h"
#include "telemetry/device_keys.h"
#include "telemetry/devices.h"
#include "telemetry/labels.h"
#include "telemetry/power_columns.h"
#include "telemetry/tools.h"
#include "text/heading_unit.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <json-c/json.h>
#include <limits.h>

/* json-c's tree is large, so its text may take only one part in this many of the memory. */
enum { JSON_GROWTH = 48 };

#define RANGE_QUERY                                                                             \
    "curl -G http://PROMETHEUS/api/v1/query_range -d query=DCGM_FI_DEV_POWER_USAGE -d step=1s " \
    "-d start=START -d end=END"

typedef struct {
    Log *log;
    DeviceKeys keys;
    bool has_metric;
    Phrase metric; /* the best so far */
    size_t field;  /* its place in power_fields, or that of the table's end */
    Phrase other;  /* a metric that is not power, for the message if there is no other */
    Unit unit;
} MetricReader;

static size_t field_of(const char *metric)
{
    size_t field = 0;
    while (power_fields[field].name &&
           (power_fields[field].beside || strcasecmp(metric, power_fields[field].name) != 0))
        field++;
    return field;
}

/* The result of a sum has no name. */
static bool is_wanted(const MetricReader *reader, const char *metric)
{
    const char *pattern = reader->log->overrides->power;
    if (pattern)
        return fnmatch(pattern, metric, FNM_CASEFOLD) == 0;
    return !*metric || heading_says_power(metric);
}

/* Known fields are readings of one thing, so each GPU takes the best that it has. Two other metrics
   may be a whole and its part. */
static bool take_metric(MetricReader *reader, const char *metric, size_t field, Error *error)
{
    if (reader->has_metric && strcmp(metric, reader->metric.text) != 0 &&
        !(power_fields[field].name && power_fields[reader->field].name))
        return REFUSE(error, "the power could be '%s' or '%s'; name it with --power",
                      reader->metric.text, metric);
    if (reader->has_metric && field >= reader->field)
        return true;
    reader->has_metric = true;
    reader->metric = phrase_format("%s", metric);
    reader->field = field;
    LogSummary *summary = reader->log->summary;
    const char *unit = reader->log->overrides->unit;
    summary->power = *metric ? phrase_format("'%s'", metric) : (Phrase){"the query's result"};
    summary->may_be_averaged = power_fields[field].is_averaged;
    summary->is_guessed = !*metric;
    summary->unit_assumed = !unit && !power_fields[field].name &&
                            heading_unit(metric, (UnitSet){WATTS}, &reader->unit) == UNIT_ABSENT;
    if (unit && !unit_parse(unit, (UnitSet){WATTS}, &reader->unit, error))
        return WITHIN(error, "--unit");
    if (!unit && !heading_read_unit(metric, (UnitSet){WATTS}, &reader->unit, error))
        return WITHIN(error, "give --unit");
    summary->unit = format_unit(reader->unit, WATTS);
    return true;
}

/* Sets `found` to the key of the device that takes these readings, or to NULL if none does. */
static bool find_device(MetricReader *reader, const Labels *labels, DeviceKey **found, Error *error)
{
    Log *log = reader->log;
    *found = NULL;
    if (!is_wanted(reader, labels->metric.text)) {
        reader->other = labels->metric;
        return true;
    }
    const size_t field = field_of(labels->metric.text);
    if (!take_metric(reader, labels->metric.text, field, error))
        return false;
    const Phrase identity = phrase_format("%" PRIx64, labels_identity(labels));
    DeviceKey *key = device_keys_find(&reader->keys, identity.text);
    if (!key)
        return OUT_OF_MEMORY(error);
    if (!key->has_devices) {
        key->has_devices = true;
        key->first_device = log->raw.count;
        key->field = field;
        if (!devices_add(&log->raw, log->summary, labels_device_name(labels).text, error))
            return false;
    }
    if (field < key->field) {
        log->raw.items[key->first_device].series.count = 0;
        key->field = field;
    }
    *found = field == key->field ? key : NULL;
    return true;
}

/* Prometheus writes a value that is missing as "NaN". */
static bool add_reading(MetricReader *reader, const DeviceKey *key, double time, const char *value,
                        Error *error)
{
    if (!(fabs(time) < MAX_SECONDS))
        return REFUSE(error, "a reading has no time in seconds");
    Decimal decimal;
    const double watts =
        decimal_scan(value, '.', &decimal) ? decimal_value(&decimal, reader->unit.exponent) : NAN;
    reader->log->summary->rows++;
    if (!series_add(&reader->log->raw.items[key->first_device].series, time, watts))
        return OUT_OF_MEMORY(error);
    return true;
}

static bool check_found(const MetricReader *reader, Error *error)
{
    reader->log->summary->device = (Phrase){"the labels"};
    if (reader->log->summary->rows > 0)
        return true;
    if (reader->other.text[0])
        return REFUSE(error,
                      "it has metrics such as '%s', but none of power; name one with --power, or "
                      "ask Prometheus with: %s",
                      reader->other.text, RANGE_QUERY);
    return REFUSE(error,
                  "this answer of Prometheus is empty; check the query and its times, as in: %s",
                  RANGE_QUERY);
}

static json_object *member(json_object *object, const char *name, json_type type)
{
    json_object *value = NULL;
    json_object_object_get_ex(object, name, &value);
    return json_object_is_type(value, type) ? value : NULL;
}

static bool read_point(MetricReader *reader, const DeviceKey *key, json_object *point, Error *error)
{
    if (!json_object_is_type(point, json_type_array) || json_object_array_length(point) != 2)
        return REFUSE(error, "a point is not a pair of a time and a value");
    json_object *time = json_object_array_get_idx(point, 0);
    const char *value = json_object_get_string(json_object_array_get_idx(point, 1));
    const bool is_number =
        json_object_is_type(time, json_type_int) || json_object_is_type(time, json_type_double);
    return add_reading(reader, key, is_number ? json_object_get_double(time) : NAN,
                       value ? value : "", error);
}

static bool refuse_json(const char *form, Error *error)
{
    return REFUSE(error,
                  "this is %s, and not an answer of Prometheus; make a table of its time, device "
                  "and power, as with jq -r '[.time, .gpu, .power] | @csv', or log with: %s",
                  form, LOG_COMMAND);
}

/* A range query gives each series `values`, and an instant query one `value`. */
static bool read_series(MetricReader *reader, json_object *series, Error *error)
{
    json_object *metric = member(series, "metric", json_type_object);
    json_object *points = member(series, "values", json_type_array);
    json_object *point = member(series, "value", json_type_array);
    if (!metric || (!points && !point))
        return refuse_json("JSON", error);
    Labels labels = {0};
    json_object_iter label;
    json_object_object_foreachC(metric, label)
    {
        if (label.val)
            labels_add(&labels, label.key, json_object_get_string(label.val));
    }
    DeviceKey *key;
    if (!find_device(reader, &labels, &key, error))
        return false;
    if (key && !points)
        return read_point(reader, key, point, error);
    for (size_t i = 0; key && i < json_object_array_length(points); i++)
        if (!read_point(reader, key, json_object_array_get_idx(points, i), error))
            return false;
    return true;
}

/* Those who pass an answer through jq may keep only its data, or only its result. */
static bool read_answer(MetricReader *reader, json_object *answer, bool is_alone, Error *error)
{
    json_object *failure = member(answer, "error", json_type_string);
    if (failure && member(answer, "errorType", json_type_string))
        return REFUSE(error, "Prometheus answered with an error: %.300s",
                      json_object_get_string(failure));
    json_object *data = member(answer, "data", json_type_object);
    json_object *result = member(data ? data : answer, "result", json_type_array);
    if (json_object_is_type(answer, json_type_array))
        result = answer;
    if (!result && member(answer, "metric", json_type_object))
        return read_series(reader, answer, error);
    if (!result)
        return refuse_json(is_alone ? "JSON" : "JSON lines", error);
    for (size_t i = 0; i < json_object_array_length(result); i++)
        if (!read_series(reader, json_object_array_get_idx(result, i), error))
            return false;
    return true;
}

static bool read_answers(MetricReader *reader, json_tokener *tokener, Error *error)
{
    const char *start = reader->log->text, *end = strchr(start, '\0');
    const double limit = lesser(machine_memory() / JSON_GROWTH, INT_MAX);
    for (const char *at = start; at < end;) {
        json_object *answer =
            json_tokener_parse_ex(tokener, at, (int)lesser((double)(end - at), limit));
        const enum json_tokener_error fault = json_tokener_get_error(tokener);
        if (fault == json_tokener_continue && (double)(end - at) > limit)
            return REFUSE(error,
                          "its JSON is over the limit of %s; ask for shorter ranges, and join "
                          "the answers with cat",
                          format_bytes(limit).text);
        at += tokener->char_offset;
        if (fault != json_tokener_success)
            return REFUSE(error, "its JSON is broken at byte %td: %s", at - start,
                          fault == json_tokener_continue ? "it is cut short"
                                                         : json_tokener_error_desc(fault));
        at += strspn(at, " \t\n");
        const bool ok = read_answer(reader, answer, at == end, error);
        json_object_put(answer);
        if (!ok)
            return false;
    }
    return true;
}

bool prometheus_read_json(Log *log, Error *error)
{
    MetricReader reader = {.log = log};
    json_tokener *tokener = json_tokener_new();
    if (!tokener)
        return OUT_OF_MEMORY(error);
    const bool ok = read_answers(&reader, tokener, error) && check_found(&reader, error);
    json_tokener_free(tokener);
    device_keys_free(&reader.keys);
    log->summary->has_times = true;
    log->summary->time = (Phrase){"the points"};
    /* The series of a GPU's partitions, pods and scrapes may overlap. */
    for (size_t i = 0; ok && i < log->raw.count; i++) {
        if (!series_sort(&log->raw.items[i].series))
            return OUT_OF_MEMORY(error);
        series_keep_readings(&log->raw.items[i].series, &log->summary->missing);
    }
    return ok;
}

/* metric{labels} value, and perhaps the milliseconds since 1970. */
static bool read_line(MetricReader *reader, const char *line, size_t number, Error *error)
{
    Log *log = reader->log;
    Labels labels;
    const char *value = labels_scan(line, &labels);
    if (!value || *value != ' ')
        return true;
    if (!strchr(value, '\n')) {
        log->summary->skipped++;
        warnings_add(log->warnings, "%s:%zu: this row is skipped: it may be cut short",
                     log->summary->path, number);
        return true;
    }
    DeviceKey *key;
    if (!find_device(reader, &labels, &key, error))
        return false;
    if (!key || !is_first_partition(key, labels.partition.text))
        return true;
    value += strspn(value, " ");
    const char *rest = value + strcspn(value, " \n");
    Decimal stamp;
    const bool has_stamp = decimal_scan(rest + strspn(rest, " "), '.', &stamp);
    double time = log->added.of_line ? log->added.of_line[number] : 0;
    if (has_stamp)
        time = decimal_value(&stamp, -3);
    if (log->summary->rows == 0 && (has_stamp || log->added.of_line)) {
        log->summary->has_times = true;
        log->summary->time = phrase_format("%s", has_stamp ? "the points" : ADDED_TIMES);
    }
    return isnan(time) || add_reading(reader, key, time, value, error);
}

bool prometheus_read_text(Log *log, Error *error)
{
    MetricReader reader = {.log = log};
    bool ok = true;
    size_t number = 1;
    for (const char *line = log->text; ok && *line; number++) {
        ok = read_line(&reader, line + strspn(line, " "), number, error);
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
    device_keys_free(&reader.keys);
    return ok && check_found(&reader, error);
}

bool is_json(const char *text)
{
    text += strspn(text, " \t\n");
    const char *inside = text + strspn(text, "[{ \t\n");
    return memchr(text, '{', (size_t)(inside - text)) && (*inside == '"' || *inside == '}');
}

bool is_exporter_text(const char *text)
{
    text += strspn(text, " \n");
    const char *value = labels_scan(text, &(Labels){0});
    return strncmp(text, "# HELP ", 7) == 0 || strncmp(text, "# TYPE ", 7) == 0 ||
           (value && *value == ' ');
}

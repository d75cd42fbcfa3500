#include "telemetry/added_times.h"

#include "text/heading.h"
#include "text/number.h"
#include "text/timestamp.h"

enum { FIRST_LINES = 64, MIN_LONE_TIMES = 3, MAX_LINES_A_POLL = 2000 };

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return end + (*end == '\n');
}

static bool ends_line(const char *text)
{
    return *text == '\n' || !*text;
}

static const char *scan_epoch(const char *text, Timestamp *stamp)
{
    Decimal decimal;
    const size_t digits = count_digits(text);
    if (digits < 10 || digits > 19 || digits % 3 != 1 || *text > '2')
        return NULL;
    const char *end = decimal_scan(text, '.', &decimal);
    const double seconds = decimal_value(&decimal, 10 - (int)digits);
    *stamp = (Timestamp){.kind = STAMP_DATED, .seconds = seconds};
    return seconds < 1e10 ? end : NULL;
}

/* Returns what follows a time and its separator; NULL if the text starts with no time. */
static const char *after_time(const char *text, Timestamp *stamp)
{
    text += strspn(text, " \t[");
    const char *end = timestamp_scan(text, stamp);
    if (!end)
        end = scan_epoch(text, stamp);
    if (!end || !strchr(" \t,;|:]\n", *end))
        return NULL;
    end += strspn(end, " ]");
    end += *end && strchr("\t,;|:", *end);
    return end + strspn(end, " ");
}

static const char *after_lone_time(const char *line, Timestamp *stamp)
{
    const char *end = after_time(line + strspn(line, "#=- "), stamp);
    if (!end)
        return NULL;
    end += strspn(end, "#=- ");
    return ends_line(end) ? end : NULL;
}

/* A tool's header, or a line of dcgm-exporter. */
static bool is_tool_text(const char *text)
{
    const Phrase line = phrase_format("%.*s", (int)strcspn(text, "\n"), text);
    for (const char *at = line.text; *at; at++)
        if (is_digit(*at) && (at == line.text || strchr(" \t,;=:", at[-1])))
            return strncmp(line.text, "DCGM_FI_", 8) == 0 && strchr(line.text, '{');
    return heading_mentions(line.text, WORDS("pow", "pwr", "# HELP"));
}

/* Rows under such a header start with a device, unless something was put before them. */
static bool starts_with_device(const char *line)
{
    line += strspn(line, "# ");
    const Phrase word = phrase_format("%.*s", (int)strcspn(line, " \t,;\n"), line);
    return word_index(word.text, WORDS("Entity", "gpu", "device", "index")) >= 0 &&
           is_tool_text(line);
}

static bool has_times_before_lines(const char *text)
{
    bool has_timed_header = false, has_plain_header = false, has_timed_row = false;
    for (size_t i = 0; i < FIRST_LINES && *text; i++, text = next_line(text)) {
        const char *rest = after_time(text, &(Timestamp){0});
        if (rest) {
            has_timed_header |= is_tool_text(rest);
            has_timed_row |= has_plain_header && !ends_line(rest);
        } else if (!ends_line(text + strspn(text, " \t"))) {
            has_timed_header = false; /* that was a title with a date */
            has_plain_header |= starts_with_device(text);
        }
    }
    return has_timed_header || has_timed_row;
}

static bool has_lone_times(const char *text)
{
    size_t times = 0, others = 0;
    for (; *text && others < MIN_LONE_TIMES * MAX_LINES_A_POLL; text = next_line(text)) {
        if (after_lone_time(text, &(Timestamp){0}))
            times++;
        else if (after_time(text, &(Timestamp){0}))
            return false;
        else if (!ends_line(text))
            others++;
    }
    return times >= MIN_LONE_TIMES && others + 1 >= times;
}

bool added_times_take(char *text, AddedTimes *times)
{
    *times = (AddedTimes){.are_shared = has_lone_times(text)};
    if (!times->are_shared && !has_times_before_lines(text))
        return true;
    size_t lines = 0;
    for (const char *line = text; *line; line = next_line(line))
        lines++;
    times->of_line = malloc((lines + 1) * sizeof(double));
    if (!times->of_line)
        return false;
    double time = NAN;
    for (size_t i = 1; i <= lines; i++, text += next_line(text) - text) {
        Timestamp stamp;
        const char *rest =
            times->are_shared ? after_lone_time(text, &stamp) : after_time(text, &stamp);
        if (rest) {
            const bool follows = stamp.kind == STAMP_TIME_OF_DAY && !isnan(time);
            time = follows ? timestamp_after(stamp.seconds, time) : stamp.seconds;
            times->count++;
            times->has_unknown_zone |= stamp.has_unknown_zone;
            memset(text, ' ', (size_t)(rest - text));
        }
        times->of_line[i] = time;
    }
    return true;
}

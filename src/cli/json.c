#include "cli/json.h"

#include "text/number.h"
#include "text/words.h"

#include <math.h>

static void begin_member(Json *json, const char *name)
{
    if (json->depth > 0)
        printf("%s\n%*s", json->has_member ? "," : "", 2 * json->depth, "");
    json->has_member = true;
    if (!name)
        return;
    write_quoted(stdout, name);
    fputs(": ", stdout);
}

void json_open(Json *json, const char *name, char bracket)
{
    begin_member(json, name);
    putchar(bracket);
    *json = (Json){json->depth + 1, false};
}

void json_close(Json *json, char bracket)
{
    if (json->has_member)
        printf("\n%*s", 2 * (json->depth - 1), "");
    *json = (Json){json->depth - 1, true};
    printf(json->depth ? "%c" : "%c\n", bracket);
}

void json_text(Json *json, const char *name, const char *text)
{
    begin_member(json, name);
    if (text)
        write_quoted(stdout, text);
    else
        fputs("null", stdout);
}

void print_json_number(double value)
{
    if (isnan(value))
        fputs("null", stdout);
    else
        printf(isinf(value) ? "\"%s\"" : "%s", number_exact(value).text);
}

void json_number(Json *json, const char *name, double value)
{
    begin_member(json, name);
    print_json_number(value);
}

void json_flag(Json *json, const char *name, bool value)
{
    begin_member(json, name);
    fputs(value ? "true" : "false", stdout);
}

static void put_if_set(Json *json, const char *name, double value)
{
    json_number(json, name, isinf(value) ? NAN : value);
}

void json_limits(Json *json, const LimitSettings *limits)
{
    json_open(json, "limits", '{');
    put_if_set(json, "swing", limits->swing);
    put_if_set(json, "window", limits->window);
    put_if_set(json, "ramp", limits->ramp);
    put_if_set(json, "ramp_time", limits->ramp_time);
    put_if_set(json, "band_rms", limits->band_rms);
    json_open(json, "band", '[');
    for (size_t i = 0; i < limits->band.count; i++)
        json_number(json, NULL, limits->band.values[i]);
    json_close(json, ']');
    json_close(json, '}');
}

void json_warnings(Json *json, const Warnings *warnings)
{
    json_open(json, "warnings", '[');
    for (size_t i = 0; i < warnings->count; i++)
        json_text(json, NULL, warnings->lines[i]);
    json_close(json, ']');
}

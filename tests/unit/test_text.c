/* Numbers, units and delimited text. */
#include "support.h"
#include "text/delimited.h"
#include "text/numeral.h"
#include "text/timestamp.h"

#include <stdio.h>
#include <string.h>

static double parse_number(const char *text)
{
    Decimal decimal;
    cr_assert(decimal_scan(text, '.', &decimal), "%s", text);
    return decimal_value(&decimal, 0);
}

Test(numbers, round_as_strtod_does)
{
    static const char *const hard[] = {"9007199254740993",
                                       "9007199254740993.000001",
                                       "18446744073709551616",
                                       "0.000000000000000000000001",
                                       "4.9e-324",
                                       "1.7976931348623157e308",
                                       "1e999",
                                       "4503599627370497.5"};
    for (size_t i = 0; i < COUNT_OF(hard); i++)
        cr_expect(parse_number(hard[i]) == strtod(hard[i], NULL), "%s", hard[i]);
    int wrong = 0;
    for (int i = 0; i < 200000; i++) {
        char text[80];
        snprintf(text, sizeof text, "%.*g", (int)draw(1, 23), pow(10, draw(-25, 25)));
        wrong += parse_number(text) != strtod(text, NULL);
    }
    cr_expect_eq(wrong, 0);
}

Test(numbers, print_shortly_and_read_back)
{
    cr_expect_str_eq(number_exact(0.3).text, "0.3");
    for (int i = 0; i < 1000; i++) {
        const double x = pow(10, draw(-300, 300));
        cr_assert(parse_number(number_exact(x).text) == x);
    }
}

Test(units, convert_exactly)
{
    static const struct {
        const char *text;
        Dimension dimension;
        Quantity expected;
    } cases[] = {
        {"0.1 ms", SECONDS, {0.0001, SCALE_SI}},    {"250ms", SECONDS, {0.25, SCALE_SI}},
        {"3 \xc2\xb5s", SECONDS, {3e-6, SCALE_SI}}, {"2 min", SECONDS, {120, SCALE_SI}},
        {"1d", SECONDS, {86400, SCALE_SI}},         {"T/256", SECONDS, {1.0 / 256, SCALE_PERIOD}},
        {"3T/4", SECONDS, {0.75, SCALE_PERIOD}},    {"3/4 T", SECONDS, {0.75, SCALE_PERIOD}},
        {"T", SECONDS, {1, SCALE_PERIOD}},          {"48 MW", WATTS, {48e6, SCALE_SI}},
        {"48 mW", WATTS, {0.048, SCALE_SI}},        {"1.5 KW", WATTS, {1500, SCALE_SI}},
        {"82.5 %", WATTS, {82.5, SCALE_PERCENT}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Quantity quantity;
        Error error;
        const UnitSet units = {cases[i].dimension, IN_PERIODS | IN_PERCENT};
        cr_assert(quantity_parse(cases[i].text, units, &quantity, &error), "%s", error.message);
        cr_expect(quantity.number == cases[i].expected.number &&
                      quantity.scale == cases[i].expected.scale,
                  "%s", cases[i].text);
    }
}

Test(units, refuse_what_is_wrong_or_ambiguous)
{
    static const char *const texts[] = {"5 mw", "5 s", "nan", "inf", "1e999",
                                        "1,5",  "",    "1/0", "5 T"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Quantity quantity;
        Error error;
        cr_expect_not(quantity_parse(texts[i], (UnitSet){WATTS, 0}, &quantity, &error), "%s",
                      texts[i]);
    }
}

Test(numerals, prove_their_decimal_mark_only_when_they_can)
{
    cr_expect_eq(numeral_decimal_mark("1,5"), ',');
    cr_expect_eq(numeral_decimal_mark("0,125"), ',');
    cr_expect_eq(numeral_decimal_mark("1.234,5"), ',');
    cr_expect_eq(numeral_decimal_mark("1,234,567"), '.');
    cr_expect_eq(numeral_decimal_mark("1,234"), 0);
    cr_expect_eq(numeral_decimal_mark("12"), 0);
}

Test(timestamps, count_from_1970_whatever_the_local_zone)
{
    static const struct {
        const char *text;
        TimestampKind stamp;
        double seconds;
    } cases[] = {
        {"2025/12/05 02:37:06.256", STAMP_DATED, 1764902226.256},
        {"2025-12-05T03:37:06+01:00", STAMP_DATED, 1764902226},
        {"Fri Dec 5 02:37:06 2025", STAMP_DATED, 1764902226},
        {"29.02.2024 00:00", STAMP_DATED, 1709164800},
        {"19691231 23:59:59", STAMP_DATED, -1},
        {"05/12/2025 2:37 PM", STAMP_TIME_OF_DAY, 52620},
        {"Thu, 04 Dec 2025 18:37:06 -0800", STAMP_DATED, 1764902226},
        {"Thu Dec  4 06:37:06 PM PST 2025", STAMP_DATED, 1764902226},
        {"Fri Dec 05 2025 08:07:06 GMT+0530 (India Standard Time)", STAMP_DATED, 1764902226},
        {"Fri Dec  5 05:37:06 +03 2025", STAMP_DATED, 1764902226},
        {"Fri 2025-12-05 03:37:06 CET", STAMP_DATED, 1764902226},
        {"2025-12-05 02:37:06 +0000 UTC", STAMP_DATED, 1764902226},
        {"2025-12-05 03:37:06 UTC+1", STAMP_DATED, 1764902226},
        {"2025-12-05T03:37:06+01:00[Europe/Berlin]", STAMP_DATED, 1764902226},
        {"05/Dec/2025:03:37:06 +0100", STAMP_DATED, 1764902226},
        {"20251205T023706Z", STAMP_DATED, 1764902226},
        {"December 5th, 2025 at 2:37:06 am", STAMP_DATED, 1764902226},
        {"Dec 5, 2025 @ 02:37:06.500", STAMP_DATED, 1764902226.5},
        {"Dec 05 02:37:06", STAMP_TIME_OF_DAY, 9426},
        {"Dec 5 02:37:06 2025 and more", STAMP_NONE, 0},
        {"2025-12-05 02:37:06 +25:00", STAMP_NONE, 0},
        {"2025-13-05 02:37", STAMP_NONE, 0},
    };
    setenv("TZ", "EST5EDT", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double seconds = 0;
        cr_expect(timestamp_parse(cases[i].text, &seconds) == cases[i].stamp &&
                      seconds == cases[i].seconds,
                  "%s", cases[i].text);
    }
}

Test(rows, split_quoted_cells_and_count_lines)
{
    RowReader rows = {0};
    Error error;
    rows_begin(&rows, "# note\n\n a ;\"b;\"\"c\"\"\nd\" ;;\n;;\n1;\"open", ';');
    cr_assert_eq(rows_next(&rows, &error), ROW_READ);
    cr_expect(rows.line == 3 && rows.count == 2);
    cr_expect_str_eq(rows.cells[0], "a");
    cr_expect_str_eq(rows.cells[1], "b;\"c\"\nd");
    cr_expect_eq(rows_next(&rows, &error), ROW_BROKEN);
    cr_expect_eq(rows.line, 6);
    free(rows.storage);
}

static size_t count_first_cells(RowReader *rows, void *cells)
{
    *(size_t *)cells = rows_skim(rows, &(size_t){2}) ? rows->count : 0;
    return *(size_t *)cells;
}

Test(rows, give_a_later_delimiter_only_a_win_by_the_margin)
{
    static const char text[] = "\"broken\"row\n1,5;2,5;3,5\n";
    RowReader rows = {0};
    size_t cells;
    cr_expect_eq(rows_find_delimiter(&rows, text, count_first_cells, 1, &cells), 4);
    cr_expect(rows.delimiter == ',' && cells == 4);
    cr_expect_eq(rows_find_delimiter(&rows, text, count_first_cells, 2, &cells), 3);
    cr_expect(rows.delimiter == ';' && cells == 3 && rows.line == 2);
    free(rows.storage);
}

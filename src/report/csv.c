#include "report/csv.h"

#include <stdbool.h>
#include <string.h>

void write_csv_text(FILE *stream, const char *text)
{
    const bool is_formula = text[0] && strchr("=+-@\t\r", text[0]);
    if (!is_formula && !strpbrk(text, ",;\"\r\n")) {
        fputs(text, stream);
        return;
    }
    fputs(is_formula ? "\"'" : "\"", stream);
    for (; *text; text++)
        fprintf(stream, *text == '"' ? "%c\"" : "%c", *text);
    fputc('"', stream);
}

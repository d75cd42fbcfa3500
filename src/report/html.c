#include "report/html.h"

static const char style[] =
    "@page { margin: 18mm }\n"
    "body { font: 10.5pt/1.45 system-ui, sans-serif; color: #111; background: #fff;\n"
    "  max-width: 46em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
    "@media print { body { margin: 0; padding: 0; max-width: none } }\n"
    "h1 { font-size: 1.7em; margin-bottom: 0 }\n"
    "h2 { font-size: 1.2em; margin-top: 1.5em; border-bottom: 1px solid #999 }\n"
    "h3 { font-size: 1em; margin-bottom: .3em }\n"
    "h2, h3 { break-after: avoid }\n"
    "figure, tr, table.figures { break-inside: avoid }\n"
    "figure { margin: 1em 0 }\n"
    "figcaption, .note { font-size: .9em; color: #444 }\n"
    "table { border-collapse: collapse; width: 100%; font-size: .9em; margin: .6em 0 }\n"
    "th, td { text-align: left; vertical-align: top; padding: .2em .45em;\n"
    "  border-bottom: 1px solid #ddd; overflow-wrap: break-word }\n"
    ".figures td + td, .figures th + th { text-align: right }\n"
    ".figures td + td { white-space: nowrap }\n"
    ".broken { color: #b00020; font-weight: bold }\n"
    "pre { white-space: pre-wrap; font-size: .8em; border-left: 3px solid #ccc; padding-left: 1em "
    "}\n"
    "svg { width: 100%; height: auto; font-size: 12px }\n"
    "svg .grid { stroke: #ddd } svg .curve { fill: none; stroke: #0b5394; stroke-linejoin: round "
    "}\n"
    "svg .limit { stroke: #b00020; stroke-dasharray: 6 4; stroke-width: 1.3 }\n"
    "svg text.limit { fill: #b00020; stroke: #fff; stroke-dasharray: none; stroke-width: 3;\n"
    "  paint-order: stroke }\n";

void html_begin(FILE *page, const char *title)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          page);
    html_element(page, "title", title);
    fprintf(page, "<style>\n%s</style>\n</head>\n<body>\n", style);
}

void html_end(FILE *page)
{
    fputs("</body>\n</html>\n", page);
}

void html_text(FILE *page, const char *text)
{
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (strchr("&<>\"'", byte))
            fprintf(page, "&#%d;", byte);
        else if (byte >= ' ' || byte == '\n' || byte == '\t')
            fputc(byte, page);
    }
}

void html_element(FILE *page, const char *tag, const char *text)
{
    fprintf(page, "<%s>", tag);
    html_text(page, text);
    fprintf(page, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

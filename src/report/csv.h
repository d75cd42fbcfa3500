/* Cells of the CSV files that the commands write. */
#pragma once

#include <stdio.h>

/* Quotes text where needed, and keeps a spreadsheet from running it as a formula. */
void write_csv_text(FILE *stream, const char *text);

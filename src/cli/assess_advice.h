/* The end of an assessment's text: what may be changed, and how far. */
#pragma once

#include "assess/assess.h"

void print_margins(const SafetyMargins *margins, const Trial *now);
void print_remedies(const Remedies *remedies, const Trial *now);
void print_storage(const StorageSize *size, const Trial *now);
void print_varied(const VariedKeys *varied);

/* YAML text into libyaml's tree, with limits, and with messages for what is broken. */
#pragma once

#include "base/error.h"

#include <yaml.h>

enum { MAX_YAML_DEPTH = 16, MAX_YAML_BYTES = 16000000 };

/* The caller deletes `document`, which starts zeroed. On failure `line` says where the fault is. */
bool document_load(yaml_document_t *document, const char *text, size_t *line, Error *error);

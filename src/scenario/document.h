/* YAML text into libyaml's tree, with limits, and with messages for what is broken. */
#pragma once

#include "base/error.h"

#include <yaml.h>

enum { MAX_YAML_DEPTH = 16, MAX_YAML_BYTES = 16000000 };

/* On success the caller deletes `document`; on failure `line` says where the trouble is. */
bool document_load(yaml_document_t *document, const char *text, size_t *line, Error *error);

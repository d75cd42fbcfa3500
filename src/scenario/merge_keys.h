/* YAML's merge key: "<<: *other" gives a mapping those keys of another that it lacks. libyaml
   leaves that to its user. */
#pragma once

#include "base/error.h"

#include <yaml.h>

/* Replaces every merge key with the pairs that it stands for. On failure `line` says where. */
bool expand_merge_keys(yaml_document_t *document, size_t *line, Error *error);

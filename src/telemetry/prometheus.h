/* Reads the two forms of Prometheus: the JSON answer of a query, and the text that an exporter
   serves. Each series of power becomes a device, but those of one GPU become the same one. */
#pragma once

#include "telemetry/log.h"

bool is_json(const char *text);
bool is_exporter_text(const char *text);

/* Answers may follow each other, as the parts of a long range do. Refuses other JSON. */
bool prometheus_read_json(Log *log, Error *error);

bool prometheus_read_text(Log *log, Error *error);

/* The labels of a series in Prometheus, and the device that they stand for. */
#pragma once

#include "text/number.h"
#include "text/words.h"

/* It starts zeroed. */
typedef struct {
    Phrase metric, host, gpu, others;
    size_t host_rank, gpu_rank; /* of the labels that gave those; a higher one is better */
    ShortString partition;
    uint64_t uuid, hardware, workload; /* hashes of the labels of each kind */
} Labels;

void labels_add(Labels *labels, const char *name, const char *value);

/* Reads `metric{name="value", ...}`, and returns the text after it; NULL if it is not that. */
const char *labels_scan(const char *text, Labels *labels);

/* "node1:0" */
Phrase labels_device_name(const Labels *labels);

/* The same for all series of one GPU, whichever partition, pod or job they are for. */
uint64_t labels_identity(const Labels *labels);

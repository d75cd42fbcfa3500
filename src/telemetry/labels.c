#include "telemetry/labels.h"

#include "base/hash.h"
#include "telemetry/tools.h"

#include <ctype.h>

static bool take_if_better(Phrase *held, size_t *rank, int place, const char *value)
{
    if (place >= (int)*rank) {
        *held = phrase_format("%s", value);
        *rank = (size_t)place + 1;
    }
    return place >= 0;
}

void labels_add(Labels *labels, const char *name, const char *value)
{
    static const char *const hosts[] = {"instance", "node", "host", "hostname", NULL};
    static const char *const gpus[] = {"minor_number", "gpu_index", "gpu_id", "gpu", NULL};
    static const char *const workloads[] = {PARTITION_FIELD,
                                            "GPU_I_PROFILE",
                                            "pod",
                                            "namespace",
                                            "container",
                                            "hpc_job",
                                            "pod_name",
                                            "pod_namespace",
                                            "container_name",
                                            "exported_pod",
                                            "exported_namespace",
                                            "exported_container",
                                            NULL};
    if (strcmp(name, "__name__") == 0) {
        labels->metric = phrase_format("%s", value);
        return;
    }
    const uint64_t hash = hash_text(hash_text(EMPTY_HASH, name), value);
    if (word_index(name, workloads) >= 0)
        labels->workload += hash;
    else
        labels->hardware += hash;
    if (strcasecmp(name, "UUID") == 0 && strncmp(value, "GPU-", 4) == 0)
        labels->uuid = hash;
    if (strcmp(name, PARTITION_FIELD) == 0)
        snprintf(labels->partition.text, sizeof labels->partition.text, "%s", value);
    if (take_if_better(&labels->host, &labels->host_rank, word_index(name, hosts), value) ||
        take_if_better(&labels->gpu, &labels->gpu_rank, word_index(name, gpus), value))
        return;
    if (strcmp(name, "job") != 0)
        labels->others =
            phrase_format("%s%s%s", labels->others.text, *labels->others.text ? ":" : "", value);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == ':')
        length++;
    return length;
}

const char *labels_scan(const char *text, Labels *labels)
{
    size_t length = name_length(text);
    if (text[length] != '{')
        return NULL;
    *labels = (Labels){.metric = phrase_format("%.*s", (int)length, text)};
    for (text += length + 1; *text != '}'; text += 1 + strspn(text + 1, ", ")) {
        length = name_length(text);
        if (text[length] != '=' || text[length + 1] != '"')
            return NULL;
        const Phrase name = phrase_format("%.*s", (int)length, text);
        const char *value = text + length + 2;
        for (text = value; *text != '"'; text++) {
            text += *text == '\\';
            if (!*text || *text == '\n')
                return NULL;
        }
        labels_add(labels, name.text, phrase_format("%.*s", (int)(text - value), value).text);
    }
    return text + 1;
}

/* A long name of a host loses its domain. An address is kept whole. */
static int host_length(const char *host)
{
    enum { LONG_HOST = 24, MAX_HOST = 60 };
    const bool has_domain = strlen(host) > LONG_HOST && isalpha((unsigned char)*host);
    return (int)min_size(strcspn(host, has_domain ? "." : ""), MAX_HOST);
}

Phrase labels_device_name(const Labels *labels)
{
    const char *host = labels->host.text;
    const char *part = labels->gpu_rank > 0 ? labels->gpu.text : labels->others.text;
    if (!*host && !*part)
        return (Phrase){"0"};
    return phrase_format("%.*s%s%.60s", host_length(host), host, *host && *part ? ":" : "", part);
}

uint64_t labels_identity(const Labels *labels)
{
    if (labels->uuid)
        return labels->uuid;
    /* A sum by pod has no GPU, and each pod is then a device. */
    return labels->gpu_rank > 0 ? labels->hardware : labels->hardware + labels->workload;
}

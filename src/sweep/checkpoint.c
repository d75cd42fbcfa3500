#include "sweep/checkpoint.h"

#include "base/hash.h"
#include "store/output_file.h"
#include "study/models.h"

#include <sys/stat.h>
#include <unistd.h>

uint64_t checkpoint_key(const Study *study, const char *stored_scenario)
{
    uint64_t key = hash_text(hash_text(sizeof(Task), CAPSYNC_VERSION), stored_scenario);
    for (size_t i = 0; i < key_count; i++)
        key = hash_text(key, study->scenario->entries[i].contents);
    for (size_t model = 0; model < MODEL_COUNT; model++)
        key = hash_bytes(key, &models[model]->revision, sizeof(int));
    return key;
}

/* The file is the packed tasks, and then their hash, which starts from the key. */
bool checkpoint_write(const char *result_path, uint64_t key, const TaskList *tasks, Error *error)
{
    const Path path = path_with_suffix(result_path, ".checkpoint");
    if (tasks->count == 0) {
        const char *const leftovers[] = {"", ".creating", ".lock"};
        for (size_t i = 0; i < COUNT_OF(leftovers); i++)
            unlink(path_with_suffix(path.text, leftovers[i]).text);
        return true;
    }
    OutputFile output;
    if (!output_open(&output, path.text, error))
        return false;
    for (const Task *task = tasks->first; task; task = task->next) {
        fwrite(task, 1, task->bytes, output.stream);
        key = hash_bytes(key, task, task->bytes);
    }
    fwrite(&key, sizeof key, 1, output.stream);
    return output_close(&output, true, error);
}

TaskList checkpoint_read(const char *result_path, uint64_t key)
{
    TaskList tasks = {0};
    FILE *stream = fopen(path_with_suffix(result_path, ".checkpoint").text, "rb");
    if (!stream)
        return tasks;
    struct stat facts = {.st_size = 0};
    fstat(fileno(stream), &facts);
    uint64_t hash;
    const size_t size = (size_t)facts.st_size - sizeof hash;
    char *bytes = facts.st_size > (off_t)sizeof hash ? malloc(size) : NULL;
    if (bytes && fread(bytes, 1, size, stream) == size &&
        fread(&hash, sizeof hash, 1, stream) == 1 && hash == hash_bytes(key, bytes, size))
        task_list_unpack(&tasks, bytes, size);
    free(bytes);
    fclose(stream);
    return tasks;
}

/* Tasks in order, first in and first out. A list owns its tasks, and a zeroed one is empty. */
#pragma once

#include "sweep/task.h"

typedef struct {
    Task *first, *last;
    size_t count, bytes;
} TaskList;

void task_list_push(TaskList *list, Task *task);

/* NULL if the list is empty. */
Task *task_list_pop(TaskList *list);

/* Moves all of `from` to the end of `list`. */
void task_list_move(TaskList *list, TaskList *from);

void task_list_free(TaskList *list);

/* The same bytes serve as a message and as a checkpoint. Unpacking is false if memory is short. */
void task_list_pack(const TaskList *list, Buffer *buffer);
bool task_list_unpack(TaskList *list, const char *bytes, size_t size);

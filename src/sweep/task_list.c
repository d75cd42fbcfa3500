#include "sweep/task_list.h"

void task_list_push(TaskList *list, Task *task)
{
    task->next = NULL;
    if (list->first)
        list->last->next = task;
    else
        list->first = task;
    list->last = task;
    list->count++;
    list->bytes += task->bytes;
}

Task *task_list_pop(TaskList *list)
{
    Task *task = list->first;
    if (task) {
        list->first = task->next;
        list->count--;
        list->bytes -= task->bytes;
    }
    return task;
}

void task_list_move(TaskList *list, TaskList *from)
{
    while (from->first)
        task_list_push(list, task_list_pop(from));
}

void task_list_free(TaskList *list)
{
    while (list->first)
        free(task_list_pop(list));
}

void task_list_pack(const TaskList *list, Buffer *buffer)
{
    for (const Task *task = list->first; task; task = task->next)
        buffer_append(buffer, task, task->bytes);
}

bool task_list_unpack(TaskList *list, const char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += list->last->bytes) {
        Task *task = task_copy((const Task *)(bytes + at));
        if (!task)
            return false;
        task_list_push(list, task);
    }
    return true;
}

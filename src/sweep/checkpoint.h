/* OUT.h5.checkpoint holds each unfinished continuation after its latest stored point, so that a run
   can resume from there. Without it they start again, and give the same bits. */
#pragma once

#include "sweep/task_list.h"

/* Stands for everything that the states depend on: the stored scenario, its inputs, the models'
   revisions and this release. */
uint64_t checkpoint_key(const Study *study, const char *stored_scenario);

/* Replaces the checkpoint of a result, or removes it if the list is empty. */
bool checkpoint_write(const char *result_path, uint64_t key, const TaskList *tasks, Error *error);

/* Empty if there is no checkpoint, if it is damaged, or if it was written with another key. */
TaskList checkpoint_read(const char *result_path, uint64_t key);

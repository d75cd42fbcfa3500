/* Turns a study's keys and axes into the settings of each point. Points are numbered with the last
   axis fastest. */
#pragma once

#include "study/study.h"

/* Fills in what study_point needs. */
bool prepare_points(Study *study, Error *error);

bool study_point(const Study *study, size_t index, Point *point, Error *error);

/* The same, and has each model check the point. The message says which point it was. */
bool check_point(const Study *study, size_t index, Point *point, Error *error);

/* Turns a gain in Kc into a plain one. */
bool resolve_gain(Point *point, const Context *context, Error *error);

/* Where a point lies on each axis. */
void study_indices(const Study *study, size_t index, size_t *indices);

/* How far the number of a point moves with one step along an axis. */
size_t study_stride(const Study *study, const SweepAxis *axis);

/* In a sweep, puts "at throttle.delay=0.5 T, throttle.gain=2" before the message. It is false. */
bool error_at_point(const Study *study, size_t index, Error *error);

/* Another program may sort, cut or transpose a result and keep its scenario. Its points are then no
   longer where that scenario puts them. */
#pragma once

#include "store/result.h"

/* Refuses a file whose axes differ from the layout's, in order or in any coordinate. Variables that
   it lacks, and their own axes, are passed over. */
bool check_same_axes(const Layout *layout, const Result *result, Error *error);

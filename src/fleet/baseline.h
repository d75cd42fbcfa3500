/* What unthrottled jobs show when they are independent, and when they are aligned. With l_i(t) the
   level of job i, and means over the measured time,

       floor                 = sqrt(sum of a_i w_i^2) / sum of a_i w_i
       independent deviation = sqrt(sum of w_i^2 * the variance of l_i)

   where a_i is the share of the time that the job iterates. */
#pragma once

#include "fleet/fleet.h"

/* About what an order parameter reads when the jobs are independent. */
double fleet_order_floor(const Fleet *fleet);

/* The standard deviation of some jobs' power over A, when they iterate, pause, start and stop
   independently. */
double fleet_independent_std(const Fleet *fleet, JobRange jobs);

/* The same in watts, and of what gap filling leaves of their swings. */
double fleet_net_independent_std(const Fleet *fleet, JobRange jobs);

/* The standard deviation over A when they all begin each iteration together, and never rest; NaN
   if memory is short. */
double fleet_aligned_std(const Fleet *fleet, JobRange jobs);

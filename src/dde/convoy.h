/* In a locked fleet, long runs of neighbouring jobs have their events within one step. Such a
   convoy needs one look-up for all its jobs, and vectorises. It gives the same bits as taking them
   singly. */
#pragma once

#include "dde/events.h"

/* Gives that event to every convoy whose `due` is before `limit`. Returns the first slot of each
   squad that may have other jobs due for it, which it lists in `room`; or NULL slots for all the
   jobs. */
Slots move_convoys(Pass *pass, Event event, Ticks limit, Slot *room);

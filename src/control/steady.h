/* What a network's power would be if the phases of its jobs were scattered. */
#pragma once

#include "control/network.h"

/* Finds the operating point: each group's steady slowdown, and each dimmer's notches. */
void settle_network(ControlTree *tree);

double unthrottled_load(const ControlTree *tree, const PowerSum *feed);

/* At the operating point. */
double steady_load(const ControlTree *tree, const PowerSum *feed);

/* The least mean power, in watts, that a controller can bring about. */
double least_power(const ControlTree *tree, const Controller *controller);

/* The least slowdown that keeps to the cap with every job computing, or else the greatest. */
double safe_slowdown(const ControlTree *tree, const Controller *controller);

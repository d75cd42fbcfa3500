/* Batch and inference on shared GPUs, a minute at a time: our own small model of the effects that
   Majumder, Yu and Xie report (arXiv:2604.10769). */
#pragma once

#include "model/model.h"

extern const Model mix_model;

/* What lets one header compile both as C and as OpenCL C, for the kernel in dde/kernel. Such a
   header calls no library, keeps no static data, and marks its pointers with the memory that they
   point into on a device: LOCAL to a work-group, GLOBAL, or with no mark a work-item's own. */
#pragma once

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
/* Fusing a multiply with an add would give other bits than the CPU's. */
#pragma OPENCL FP_CONTRACT OFF

typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define UINT64_C(number) number##UL
#define UINT64_MAX ULONG_MAX
#define assert(condition)
#define fabsf fabs
#ifndef NULL
#define NULL 0
#endif

/* OpenCL has a clamp of its own, which may be a macro. */
#undef clamp
#define clamp plain_clamp

#define LOCAL __local
#define GLOBAL __global
#define CONSTANT_TABLE const
#else
#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LOCAL
#define GLOBAL
#define CONSTANT_TABLE static const
#endif

// Stands in for the C library's header. WebAssembly has no floating-point flags, so numpy's are
// kept in a variable.
#pragma once

#define FE_INVALID 1
#define FE_DIVBYZERO 4
#define FE_OVERFLOW 8
#define FE_UNDERFLOW 16

extern int float_flags;

static inline int fetestexcept(int flags) { return float_flags & flags; }
static inline int feraiseexcept(int flags) { return float_flags |= flags, 0; }
static inline int feclearexcept(int flags) { return float_flags &= ~flags, 0; }

// What ia_user.h includes, read before the bot. It is half of a small bot's compile time, so it is
// precompiled. <string> brings math.h, whose Bessel functions would take a bot's `int y0, y1`.
#define j0 bessel_j0
#define j1 bessel_j1
#define y0 bessel_y0
#define y1 bessel_y1
#include <stdio.h>
#include <stdlib.h>
// Without exceptions the library aborts. Were such calls merged, a backtrace would have no line.
#if __has_attribute(nomerge)
extern "C" void abort(void) __attribute__((nomerge));
#endif
#include <string>
#undef j0
#undef j1
#undef y0
#undef y1

#pragma once
#include <stdio.h>

// As fdopen(dup(descriptor)), which WASI cannot do: closing the stream leaves the descriptor open.
#ifdef __cplusplus
extern "C"
#endif
FILE *borrow_descriptor(int descriptor, const char *mode);

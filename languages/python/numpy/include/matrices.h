// Products of float32 or float64 matrices, in place of a BLAS.
#pragma once
#include <sys/types.h>

// The strides are in bytes.
typedef struct {
  char *data;
  ssize_t row_stride, column_stride;
} Matrix;

// Sets `c` (m by n) to `a` (m by k) times `b` (k by n), whose items have `size` bytes.
#ifdef __cplusplus
extern "C"
#endif
void multiply_matrices(ssize_t size, const Matrix *a, const Matrix *b, const Matrix *c, ssize_t m,
                       ssize_t k, ssize_t n);

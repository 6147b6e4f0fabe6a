// Python sees indices of 64 bits, as on its author's machine. numpy's C works with 32.
#pragma once
#include "numpy/ndarraytypes.h"

// As PyArray_FromAny to numpy's own indices, but it takes wider ones, and raises `error` for one
// that does not fit.
PyArrayObject *narrow_indices(PyObject *given, int least_dimensions, int most_dimensions, int flags,
                              PyObject *error);
// Takes the reference to a new array of numpy's own indices, or NULL.
PyArrayObject *widen_indices(PyArrayObject *narrow);

// For the ends of a slice.
static inline npy_intp clamp_index(npy_long index) {
  return index > NPY_MAX_INTP ? NPY_MAX_INTP : index < -NPY_MAX_INTP ? -NPY_MAX_INTP : index;
}

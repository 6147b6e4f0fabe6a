#define NPY_NO_DEPRECATED_API NPY_API_VERSION
#define _MULTIARRAYMODULE
#include <Python.h>
#include <stdbool.h>

#include "numpy/arrayobject.h"
// It needs the others first.
#include "indices.h"

static bool is_wide(PyArrayObject *array) {
  return PyArray_ISINTEGER(array) &&
         (PyArray_ITEMSIZE(array) > NPY_SIZEOF_INTP || PyArray_TYPE(array) == NPY_UINTP);
}

// Items that fill one block of memory keep their order, which decides that of a result.
static PyArrayObject *as_block(PyArrayObject *array) {
  if (PyArray_TYPE(array) == NPY_LONG && PyArray_ISBEHAVED_RO(array) &&
      PyArray_ISONESEGMENT(array)) {
    return (PyArrayObject *)Py_NewRef(array);
  }
  int flags = NPY_ARRAY_FORCECAST | NPY_ARRAY_ENSURECOPY | NPY_ARRAY_ENSUREARRAY;
  return (PyArrayObject *)PyArray_FromArray(array, PyArray_DescrFromType(NPY_LONG), flags);
}

static PyArrayObject *narrowed(PyArrayObject *array, PyObject *error) {
  PyArrayObject *wide = as_block(array);
  if (!wide) return NULL;
  PyArrayObject *narrow =
      (PyArrayObject *)PyArray_NewLikeArray(wide, NPY_KEEPORDER, PyArray_DescrFromType(NPY_INTP), 0);
  if (narrow) {
    const npy_long *from = PyArray_DATA(wide), *end = from + PyArray_SIZE(wide);
    npy_intp *to = PyArray_DATA(narrow);
    // The largest is refused too, since `bincount` adds 1 to it.
    while (from < end && (npy_ulong)*from + NPY_MAX_INTP < 2ull * NPY_MAX_INTP) *to++ = *from++;
    if (from < end) {
      PyErr_Format(error, "index %lld is out of bounds for any array in this sandbox", *from);
      Py_CLEAR(narrow);
    }
  }
  Py_DECREF(wide);
  return narrow;
}

PyArrayObject *narrow_indices(PyObject *given, int least_dimensions, int most_dimensions, int flags,
                              PyObject *error) {
  PyObject *array = PyArray_Check(given) ? Py_NewRef(given) : PyArray_FROM_O(given);
  if (array && is_wide((PyArrayObject *)array)) {
    Py_SETREF(array, (PyObject *)narrowed((PyArrayObject *)array, error));
    given = array;
  }
  if (!array) return NULL;
  bool is_ready = PyArray_Check(given) && PyArray_TYPE((PyArrayObject *)given) == NPY_INTP &&
                  PyArray_ISNOTSWAPPED((PyArrayObject *)given);
  if (is_ready && !flags && !least_dimensions && !most_dimensions) return (PyArrayObject *)array;
  PyObject *indices = PyArray_FromAny(given, PyArray_DescrFromType(NPY_INTP), least_dimensions,
                                      most_dimensions, flags, NULL);
  Py_DECREF(array);
  return (PyArrayObject *)indices;
}

PyArrayObject *widen_indices(PyArrayObject *narrow) {
  if (!narrow) return NULL;
  PyArrayObject *wide = (PyArrayObject *)PyArray_NewLikeArray(narrow, NPY_KEEPORDER,
                                                              PyArray_DescrFromType(NPY_LONG), 1);
  if (wide) {
    const npy_intp *from = PyArray_DATA(narrow), *end = from + PyArray_SIZE(narrow);
    for (npy_long *to = PyArray_DATA(wide); from < end;) *to++ = *from++;
  }
  Py_DECREF(narrow);
  return wide;
}

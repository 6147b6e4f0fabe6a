// Every bot starts from the same pages of memory, and pays for each one that it writes to.
#include "native.h"

// An immortal object's count of references is never written.
static int immortalize(PyObject *object, void *unused) {
  if (!object || _Py_IsImmortal(object)) return 0;
  object->ob_refcnt = _Py_IMMORTAL_REFCNT;
  if (PyCode_Check(object)) {
    PyCodeObject *code = (PyCodeObject *)object;
    PyObject *parts[] = {code->co_consts,   code->co_names, code->co_localsplusnames,
                         code->co_filename, code->co_name,  code->co_qualname};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(parts); i++) immortalize(parts[i], NULL);
  } else if (PyDict_Check(object)) {
    PyObject *key, *item;
    for (Py_ssize_t at = 0; PyDict_Next(object, &at, &key, &item);) immortalize(key, NULL);
  }
  if (PyObject_IS_GC(object)) Py_TYPE(object)->tp_traverse(object, immortalize, NULL);
  return 0;
}

// Fills the gaps in pymalloc's pools, so that a bot's objects lie together on pages of their own.
static void fill_pools(void) {
  enum { POOL = 4096, LARGEST = 512, STEP = 8 };
  for (size_t size = STEP; size <= LARGEST; size += STEP) {
    for (;;) {
      void *block = PyObject_Malloc(size);
      unsigned in_use = *(unsigned *)((uintptr_t)block & ~(uintptr_t)(POOL - 1));
      if (in_use == 1) {
        PyObject_Free(block);
        break;
      }
    }
  }
}

int prepare_snapshot(void) {
  PyGC_Collect();
  PyObject *gc = PyImport_ImportModule("gc");
  PyObject *objects = gc ? PyObject_CallMethod(gc, "get_objects", NULL) : NULL;
  if (!objects) return -1;
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(objects); i++) {
    immortalize(PyList_GET_ITEM(objects, i), NULL);
  }
  // What is left in freed memory is stored with the rest, and zeros take no room.
  memset(((PyListObject *)objects)->ob_item, 0, PyList_GET_SIZE(objects) * sizeof(PyObject *));
  Py_DECREF(objects);
  if (!PyObject_CallMethod(gc, "freeze", NULL)) return -1;
  fill_pools();
  return 0;
}

// Python's values for the bridge, and the bridge's calls as Python functions.
#include "native.h"

#include "bridge.h"
#include "script.h"

#define OBJECT(value) ((PyObject *)(uintptr_t)(value))
#define VALUE(object) ((Value)(uintptr_t)(object))

// By the bridge's numbers: a class, or the tuple of an enumeration's members.
static PyObject *types[MOST_TYPES];

typedef struct {
  PyObject_HEAD
  void *object;
} Native;

static void native_dealloc(PyObject *self) {
  bridge_drop(((Native *)self)->object);
  Py_TYPE(self)->tp_free(self);
}

static PyTypeObject NativeType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "_native.Native",
    .tp_basicsize = sizeof(Native),
    .tp_dealloc = native_dealloc,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
};

static PyObject *made(PyObject *object) {
  if (!object) script_out_of_memory();
  return object;
}

extern PyTypeObject PyArray_Type, PyGenericArrType_Type;

// One of numpy's scalars or arrays does for the number or the list that it holds.
static PyObject *plain(PyObject *object) {
  bool is_numpy = PyObject_TypeCheck(object, &PyGenericArrType_Type) ||
                  PyObject_TypeCheck(object, &PyArray_Type);
  if (!is_numpy || PyErr_Occurred()) return object;
  PyObject *held = PyObject_CallMethod(object, "tolist", NULL);
  return held ? OBJECT(lend_value(VALUE(held))) : object;
}

Value make_nothing(void) { return VALUE(Py_None); }
Value make_bool(bool truth) { return VALUE(truth ? Py_True : Py_False); }
Value make_int(int64_t number) { return VALUE(made(PyLong_FromLongLong(number))); }

Value make_real(double number) { return VALUE(made(PyFloat_FromDouble(number))); }

Value make_text(const char *text, size_t length) {
  return VALUE(made(PyUnicode_FromStringAndSize(text, length)));
}

Value make_list(const Value *items, size_t count) {
  PyObject *list = made(PyList_New(count));
  for (size_t i = 0; i < count; i++) PyList_SET_ITEM(list, i, OBJECT(items[i]));
  return VALUE(list);
}

Value make_map(const Value *pairs, size_t count) {
  PyObject *map = made(PyDict_New());
  for (const Value *pair = pairs; pair < pairs + 2 * count; pair += 2) {
    if (PyDict_SetItem(map, OBJECT(pair[0]), OBJECT(pair[1]))) script_out_of_memory();
    Py_DECREF(OBJECT(pair[0]));
    Py_DECREF(OBJECT(pair[1]));
  }
  return VALUE(map);
}

Value make_member(uint32_t type, int32_t number) {
  return VALUE(Py_NewRef(PyTuple_GET_ITEM(types[type], number)));
}

Value make_record(uint32_t type, const Value *fields, size_t count) {
  // Its fields are numbers, texts and other records, so it is in no cycle and goes untracked.
  PyTupleObject *record = PyObject_GC_NewVar(PyTupleObject, (PyTypeObject *)types[type], count);
  made((PyObject *)record);
  for (size_t i = 0; i < count; i++) record->ob_item[i] = OBJECT(fields[i]);
  return VALUE(record);
}

Value make_object(uint32_t type, void *object) {
  PyObject *native = made(PyType_GenericAlloc((PyTypeObject *)types[type], 0));
  ((Native *)native)->object = object;
  return VALUE(native);
}

void release_value(Value owned) { Py_DECREF(OBJECT(owned)); }
bool is_nothing(Value value) { return OBJECT(value) == Py_None; }
bool read_truth(Value value) { return PyObject_IsTrue(OBJECT(value)) > 0; }

bool read_real(Value value, double *number) {
  PyObject *real = OBJECT(value);
  if (!PyFloat_Check(real) && !PyFloat_Check(real = plain(real))) return false;
  *number = PyFloat_AS_DOUBLE(real);
  return true;
}

bool read_int(Value value, int64_t *number) {
  PyObject *object = OBJECT(value);
  if (!PyLong_Check(object) && !PyLong_Check(object = plain(object))) return false;
  PyLongObject *whole = (PyLongObject *)object;
  int overflow = 0;
  *number = PyUnstable_Long_IsCompact(whole)
                ? PyUnstable_Long_CompactValue(whole)
                : PyLong_AsLongLongAndOverflow(object, &overflow);
  return !overflow;
}

bool read_text(Value value, const char **text, size_t *length) {
  if (!PyUnicode_Check(OBJECT(value))) return false;
  *text = PyUnicode_AsUTF8AndSize(OBJECT(value), (Py_ssize_t *)length);
  return *text;
}

static bool lend_items(PyObject *iterable, const Value **items, size_t *count) {
  PyObject *tuple = PySequence_Tuple(iterable);
  if (!tuple) return false;
  lend_value(VALUE(tuple));
  *count = PyTuple_GET_SIZE(tuple);
  Value *values = lend_memory(*count * sizeof *values);
  for (size_t i = 0; i < *count; i++) values[i] = VALUE(PyTuple_GET_ITEM(tuple, i));
  *items = values;
  return true;
}

bool read_list(Value value, const Value **items, size_t *count) {
  PyObject *object = OBJECT(value);
  bool iterable = Py_TYPE(object)->tp_iter || PySequence_Check(object);
  return iterable && !PyUnicode_Check(object) && lend_items(object, items, count);
}

bool read_map(Value value, const Value **pairs, size_t *count) {
  if (!PyDict_Check(OBJECT(value))) return false;
  *count = PyDict_GET_SIZE(OBJECT(value));
  Value *out = lend_memory(2 * *count * sizeof *out);
  *pairs = out;
  PyObject *key, *item;
  for (Py_ssize_t at = 0; PyDict_Next(OBJECT(value), &at, &key, &item);) {
    *out++ = lend_value(VALUE(Py_NewRef(key)));
    *out++ = lend_value(VALUE(Py_NewRef(item)));
  }
  return true;
}

bool read_record(Value value, uint32_t type, Value *fields, size_t count) {
  PyObject *tuple = OBJECT(value);
  if (!PyTuple_Check(tuple)) tuple = plain(tuple);
  if (PyList_Check(tuple)) tuple = OBJECT(lend_value(VALUE(made(PyList_AsTuple(tuple)))));
  if (!PyTuple_Check(tuple) || (size_t)PyTuple_GET_SIZE(tuple) != count) return false;
  for (size_t i = 0; i < count; i++) fields[i] = VALUE(PyTuple_GET_ITEM(tuple, i));
  return true;
}

void *read_object(Value value) {
  return PyObject_TypeCheck(OBJECT(value), &NativeType) ? ((Native *)OBJECT(value))->object : NULL;
}

Value show_value(Value value) {
  PyObject *text = PyErr_Occurred() ? NULL : PyObject_Repr(OBJECT(value));
  return text ? lend_value(VALUE(text)) : VALUE(Py_None);
}

bool call_value(Value function, const Value *arguments, size_t count, Value *result) {
  PyObject *given[MOST_PARAMETERS], *returned = NULL;
  for (size_t i = 0; i < count; i++) given[i] = OBJECT(arguments[i]);
  if (!PyErr_Occurred()) returned = PyObject_Vectorcall(OBJECT(function), given, count, NULL);
  for (size_t i = 0; i < count; i++) Py_DECREF(given[i]);
  if (returned) *result = lend_value(VALUE(returned));
  return returned;
}

// What a Python function knows of its call. It is the function's `self`.
typedef struct {
  PyObject_HEAD
  PyMethodDef definition;
  const void *call;
  PyObject *parameters;
} Call;

static PyTypeObject CallType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "stallmanite",
    .tp_basicsize = sizeof(Call),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
};

static PyObject *run_call(Call *self, PyObject *const *given, Py_ssize_t count, PyObject *names) {
  const char *name = self->definition.ml_name;
  Py_ssize_t most = PyTuple_GET_SIZE(self->parameters);
  if (count > most) {
    return PyErr_Format(PyExc_TypeError, "%s() takes %zd argument%s, not %zd", name, most,
                        most == 1 ? "" : "s", count);
  }
  Value arguments[MOST_PARAMETERS], result;
  for (Py_ssize_t i = 0; i < most; i++) arguments[i] = VALUE(i < count ? given[i] : Py_None);
  for (Py_ssize_t i = 0; names && i < PyTuple_GET_SIZE(names); i++) {
    Py_ssize_t at = PySequence_Index(self->parameters, PyTuple_GET_ITEM(names, i));
    if (at < count) {
      return PyErr_Format(PyExc_TypeError, "%s() got an unexpected or repeated argument %R", name,
                          PyTuple_GET_ITEM(names, i));
    }
    arguments[at] = VALUE(given[count + i]);
  }
  size_t lent = loans;
  enum Ending ending = bridge_call(self->call, arguments, &result);
  if (loans != lent) recall_loans(lent);
  if (ending == RAISED) return NULL;
  // Reading an argument can run the script's own code, whose error then comes first.
  if (!PyErr_Occurred()) {
    if (ending == RETURNED) return OBJECT(result);
    PyErr_Format(ending == TYPE_ERROR ? PyExc_TypeError : PyExc_ValueError, "%s(): %U", name,
                 OBJECT(result));
  }
  Py_DECREF(OBJECT(result));
  return NULL;
}

static PyObject *native_function(PyObject *module, PyObject *arguments) {
  const char *name;
  PyObject *parameters;
  unsigned long address;
  if (!PyArg_ParseTuple(arguments, "sO!k", &name, &PyTuple_Type, &parameters, &address)) return NULL;
  if (PyTuple_GET_SIZE(parameters) > MOST_PARAMETERS) return PyErr_NoMemory();
  Call *call = (Call *)made((PyObject *)PyObject_New(Call, &CallType));
  call->definition =
      (PyMethodDef){strdup(name), _PyCFunction_CAST(run_call), METH_FASTCALL | METH_KEYWORDS, NULL};
  call->call = (const void *)address;
  call->parameters = Py_NewRef(parameters);
  return PyCFunction_New(&call->definition, (PyObject *)call);
}

static PyObject *native_method(PyObject *module, PyObject *function) {
  return PyInstanceMethod_New(function);
}

static PyObject *native_describe(PyObject *module, PyObject *unused) {
  return OBJECT(bridge_describe());
}

static PyObject *native_set_types(PyObject *module, PyObject *list) {
  if (!PyList_Check(list) || PyList_GET_SIZE(list) > MOST_TYPES) return PyErr_NoMemory();
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(list); i++) {
    types[i] = Py_NewRef(PyList_GET_ITEM(list, i));
  }
  Py_RETURN_NONE;
}

static PyObject *native_write(PyObject *module, PyObject *text) {
  if (!PyUnicode_Check(text)) {
    return PyErr_Format(PyExc_TypeError, "write() argument must be str, not %T", text);
  }
  if (PyUnicode_IS_ASCII(text)) {
    host_log(PyUnicode_DATA(text), PyUnicode_GET_LENGTH(text));
  } else {
    PyObject *bytes = PyUnicode_AsEncodedString(text, "utf-8", "backslashreplace");
    if (!bytes) return NULL;
    host_log(PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes));
    Py_DECREF(bytes);
  }
  return PyLong_FromSsize_t(PyUnicode_GET_LENGTH(text));
}

PyObject *native_init(void) {
  static PyMethodDef functions[] = {
      {"describe", native_describe, METH_NOARGS},
      {"function", native_function, METH_VARARGS},
      {"method", native_method, METH_O},
      {"set_types", native_set_types, METH_O},
      {"write", native_write, METH_O},
      {NULL},
  };
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_native", NULL, -1, functions};
  PyObject *module = made(PyModule_Create(&definition));
  if (PyType_Ready(&CallType) || PyModule_AddType(module, &NativeType)) return NULL;
  return module;
}

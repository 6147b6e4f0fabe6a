// The built-in module `_native`, through which the Python half of the runtime reaches C and Rust.
#pragma once
#include <Python.h>

PyObject *native_init(void);
// In ../numpy/modules.c.
void register_numpy(void);
// Readies the interpreter's memory to be shared by every bot.
int prepare_snapshot(void);

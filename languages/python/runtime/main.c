// The runtime's exports. `_runtime/` has the parts that are written in Python.
#define Py_BUILD_CORE
#include "native.h"

#include <internal/pycore_frame.h>
#include <stdlib.h>

#include "script.h"

static PyObject *runtime, *play;
// The names of the bot's files that have been loaded, and of its game's.
static PyObject *sources;
// What ended the turn, if it was an exception.
static PyObject *uncaught;

static _Noreturn void fail(void) {
  uncaught = PyErr_GetRaisedException();
  if (PyErr_GivenExceptionMatches(uncaught, PyExc_SystemExit)) _Exit(0);
  host_panic("", 0);
}

static PyObject *checked(PyObject *result) {
  if (!result) fail();
  return result;
}

static void expect(bool done) {
  if (done) return;
  PyErr_Print();
  abort();
}

// Runs once, when the runtime is built. The library is each module's name, then whether it is a
// package, in a byte, and its bytecode.
EXPORT(script_boot) void script_boot(char *bytes, size_t length) {
  static struct _frozen modules[1024];
  struct _frozen *last = modules;
  Bytes library = {bytes, length}, name, code;
  while (next_field(&library, &name) && next_field(&library, &code)) {
    if (last + 1 == modules + Py_ARRAY_LENGTH(modules)) abort();
    *last++ = (struct _frozen){strndup(name.bytes, name.length),
                               (const unsigned char *)code.bytes + 1, code.length - 1, *code.bytes};
  }
  PyImport_FrozenModules = modules;
  PyImport_AppendInittab("_native", native_init);
  register_numpy();

  PyPreConfig preconfig;
  PyPreConfig_InitIsolatedConfig(&preconfig);
  preconfig.utf8_mode = 1;
  Py_PreInitialize(&preconfig);
  PyConfig config;
  PyConfig_InitIsolatedConfig(&config);
  config.site_import = config.write_bytecode = 0;
  config.use_hash_seed = config.module_search_paths_set = 1;
  PyConfig_SetString(&config, &config.home, L"/");
  PyStatus status = Py_InitializeFromConfig(&config);
  if (PyStatus_Exception(status)) Py_ExitStatusException(status);
  expect((runtime = PyImport_ImportModule("_runtime")));
  expect((sources = PyObject_GetAttrString(runtime, "sources")));

  // The bytecode of what is imported by now would only be stored twice.
  struct _frozen *kept = modules;
  for (struct _frozen *module = modules; module < last; module++) {
    if (PyDict_GetItemString(PyImport_GetModuleDict(), module->name)) {
      memset((void *)module->code, 0, module->size);
    } else {
      *kept++ = *module;
    }
  }
  *kept = (struct _frozen){0};
  expect(prepare_snapshot() == 0);
  reserve_heap();
}

EXPORT(script_compile) const Bytes *script_compile(char *bytes, size_t length) {
  PyObject *fields = checked(PyList_New(0));
  for (Bytes list = {bytes, length}, field; next_field(&list, &field);) {
    if (PyList_Append(fields, checked(PyBytes_FromStringAndSize(field.bytes, field.length)))) fail();
  }
  PyObject *program = checked(PyObject_CallMethod(runtime, "compile_bot", "O", fields));
  return reply(PyBytes_AS_STRING(program), PyBytes_GET_SIZE(program));
}

EXPORT(script_start) void script_start(char *program, size_t length) {
  PyObject *view = checked(PyMemoryView_FromMemory(program, length, PyBUF_READ));
  play = checked(PyObject_CallMethod(runtime, "start_bot", "N", view));
}

EXPORT(IaMain) void IaMain(void) { Py_DECREF(checked(PyObject_CallNoArgs(play))); }

// A trap can come anywhere, even inside the allocator, so these only read.
static void report_text(PyObject *text) {
  char bytes[512];
  size_t length = 0;
  for (Py_ssize_t i = 0; i < PyUnicode_GET_LENGTH(text) && length + 4 <= sizeof bytes; i++) {
    Py_UCS4 c = PyUnicode_READ_CHAR(text, i);
    int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    bytes[length++] = more ? 0xff80 >> more | c >> 6 * more : c;
    while (more--) bytes[length++] = 0x80 | (c >> 6 * more & 0x3f);
  }
  report_field(bytes, length);
}

static bool is_own(PyCodeObject *code) {
  PyObject *name, *source;
  for (Py_ssize_t at = 0; PyDict_Next(sources, &at, &name, &source);) {
    if (PyUnicode_Compare(name, code->co_filename) == 0) return true;
  }
  return false;
}

static void report_running(void) {
  report_field("", 0);
  report_field("", 0);
  _PyInterpreterFrame *frame = PyThreadState_Get()->current_frame;
  for (int count = 0; frame && count < MOST_FRAMES; frame = frame->previous) {
    if (frame->owner == FRAME_OWNED_BY_CSTACK || !PyCode_Check(frame->f_executable)) continue;
    PyCodeObject *code = _PyFrame_GetCode(frame);
    if (!is_own(code)) continue;
    // The jump at the end of a loop can have no line, and then the code before it has one.
    int at = _PyInterpreterFrame_LASTI(frame) * (int)sizeof(_Py_CODEUNIT), line;
    while ((line = PyCode_Addr2Line(code, at)) < 0) at -= sizeof(_Py_CODEUNIT);
    report_text(code->co_name);
    report_text(code->co_filename);
    report_number(line);
    report_number(0);
    count++;
  }
}

EXPORT(script_frame_word) void *script_frame_word(void) { return &PyThreadState_Get()->current_frame; }

EXPORT(script_running) const Bytes *script_running(void) {
  size_t count = 0;
  _PyInterpreterFrame *frame = PyThreadState_Get()->current_frame;
  for (; frame && count < MOST_RUNNING; frame = frame->previous) {
    if (frame->owner == FRAME_OWNED_BY_CSTACK || !PyCode_Check(frame->f_executable)) continue;
    running[count++] = frame->f_executable;
  }
  return reply(running, count * sizeof *running);
}

EXPORT(script_function) const Bytes *script_function(PyCodeObject *code) {
  if (is_own(code)) {
    report_text(code->co_qualname);
    report_text(code->co_filename);
    report_number(code->co_firstlineno);
  }
  return report();
}

static const Bytes *report_all(PyObject *fields) {
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(fields); i++) {
    PyObject *field = PyList_GET_ITEM(fields, i);
    report_field(PyBytes_AS_STRING(field), PyBytes_GET_SIZE(field));
  }
  return report();
}

EXPORT(script_explain) const Bytes *script_explain(void) {
  // Fuel can run out in a call that has let go of the interpreter, such as a sleep or a read.
  if (!PyThreadState_GetUnchecked()) {
    PyEval_RestoreThread(PyInterpreterState_ThreadHead(PyInterpreterState_Main()));
  }
  if (!uncaught) {
    report_running();
    return report();
  }
  return report_all(checked(PyObject_CallMethod(runtime, "explain", "(O)", uncaught)));
}

EXPORT(script_warnings) const Bytes *script_warnings(void) {
  return report_all(checked(PyObject_CallMethod(runtime, "warnings", NULL)));
}

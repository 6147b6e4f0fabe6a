// The runtime's exports. `prelude/` has the parts that are written in JavaScript.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <wasi/api.h>

#include "files.h"
#include "native.h"
#include "script.h"

// From the patches, and from quickjs.c, which has no header for it.
void js_each_frame(JSContext *ctx, bool (*visit)(const char *, const char *, int, int));
void *js_frame_word(JSContext *ctx);
size_t js_running_functions(JSContext *ctx, void **out, size_t most);
void js_visit_function(JSContext *ctx, void *function, bool (*visit)(const char *, const char *, int, int));
void js_freeze_objects(JSRuntime *runtime);
uintptr_t js_std_cmd(int command, ...);
enum { TAKE_BACKTRACE = 2 };

#define SDK "stallmanite"

JSContext *ctx;
// What the prelude exports.
static JSValue prelude;
static JSValue play;
// What ended the turn, if it was thrown.
static JSValue uncaught = JS_UNINITIALIZED;

static char *game;

static _Noreturn void fail_with(JSValue thrown) {
  uncaught = thrown;
  host_panic("", 0);
}

static JSValue checked(JSValue result) {
  if (JS_IsException(result)) fail_with(JS_GetException(ctx));
  return result;
}

static JSValue ask_prelude(const char *name, int count, JSValue *arguments) {
  JSValue function = JS_GetPropertyStr(ctx, prelude, name);
  JSValue result = JS_Call(ctx, function, JS_UNDEFINED, count, arguments);
  JS_FreeValue(ctx, function);
  while (count--) JS_FreeValue(ctx, arguments[count]);
  return result;
}

// Runs what promises are waiting for. If `result` is one that is rejected, the turn is lost.
static void settle(JSValue result) {
  JSContext *unused;
  for (int ran; (ran = JS_ExecutePendingJob(JS_GetRuntime(ctx), &unused));) {
    if (ran < 0) fail_with(JS_GetException(ctx));
  }
  if (JS_PromiseState(ctx, result) == JS_PROMISE_REJECTED) fail_with(JS_PromiseResult(ctx, result));
  JS_FreeValue(ctx, result);
}

static JSValue compile(const char *path, Bytes source) {
  char *text = terminated(source);
  JSValue module = JS_Eval(ctx, text, source.length, path, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
  free(text);
  return module;
}

static JSValue load(const File *file) {
  if (!file->bytecode.length) return compile(file->path, file->source);
  return JS_ReadObject(ctx, (const uint8_t *)file->bytecode.bytes, file->bytecode.length, JS_READ_OBJ_BYTECODE);
}

// Declares the SDK's names in its module, or with `fill`, gives them their values.
static int export_sdk(JSModuleDef *module, bool fill) {
  JSValue sdk = checked(ask_prelude("sdkOf", 1, (JSValue[]){JS_NewString(ctx, game)}));
  JSPropertyEnum *names;
  uint32_t count;
  if (JS_GetOwnPropertyNames(ctx, &names, &count, sdk, JS_GPN_STRING_MASK)) return -1;
  for (uint32_t i = 0; i < count; i++) {
    const char *name = JS_AtomToCString(ctx, names[i].atom);
    if (fill) {
      JS_SetModuleExport(ctx, module, name, JS_GetProperty(ctx, sdk, names[i].atom));
    } else {
      JS_AddModuleExport(ctx, module, name);
    }
  }
  return 0;
}

static int fill_sdk(JSContext *ctx, JSModuleDef *module) { return export_sdk(module, true); }

static int fill_data(JSContext *ctx, JSModuleDef *module) {
  JSValue value = ask_prelude("readJson", 1, (JSValue[]){JS_AtomToString(ctx, JS_GetModuleName(ctx, module))});
  return JS_IsException(value) ? -1 : JS_SetModuleExport(ctx, module, "default", value);
}

static char *resolve_module(JSContext *ctx, const char *importer, const char *name, void *unused) {
  JSValue path = ask_prelude("resolve", 2, (JSValue[]){JS_NewString(ctx, importer), JS_NewString(ctx, name)});
  return JS_IsException(path) ? NULL : js_strdup(ctx, JS_ToCString(ctx, path));
}

static JSModuleDef *load_module(JSContext *ctx, const char *path, void *unused) {
  if (strcmp(path, SDK) == 0) {
    JSModuleDef *module = JS_NewCModule(ctx, SDK, fill_sdk);
    return module && export_sdk(module, false) == 0 ? module : NULL;
  }
  const char *extension = strrchr(path, '.');
  if (extension && strcasecmp(extension, ".json") == 0) {
    JSModuleDef *module = JS_NewCModule(ctx, path, fill_data);
    return module && JS_AddModuleExport(ctx, module, "default") == 0 ? module : NULL;
  }
  const File *file = source_file(path);
  JSValue module = file ? load(file) : JS_ThrowReferenceError(ctx, "cannot read %s", path);
  if (JS_IsException(module)) return NULL;
  // The context keeps it.
  JS_FreeValue(ctx, module);
  return JS_VALUE_GET_PTR(module);
}

static JSValue native_log(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  size_t length;
  const char *text = JS_ToCStringLen(ctx, &length, given[0]);
  if (!text) return JS_EXCEPTION;
  host_log(text, length);
  JS_FreeCString(ctx, text);
  return JS_UNDEFINED;
}

static JSValue native_clone(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  size_t size;
  uint8_t *bytes = JS_WriteObject(ctx, &size, given[0], JS_WRITE_OBJ_REFERENCE);
  if (!bytes) return JS_EXCEPTION;
  JSValue copy = JS_ReadObject(ctx, bytes, size, JS_READ_OBJ_REFERENCE);
  js_free(ctx, bytes);
  return copy;
}

// SplitMix64. It takes its seed when it is first used, since the snapshot would freeze it.
static JSValue native_random(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  static uint64_t state;
  if (!state && __wasi_random_get((uint8_t *)&state, sizeof state)) abort();
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return JS_NewFloat64(ctx, ((bits ^ bits >> 31) >> 11) * 0x1p-53);
}

static int no_chance(void *unused, uint8_t *out, size_t length) {
  memset(out, 0x5a, length);
  return 0;
}

// Runs once, when the runtime is built. The prelude is a script whose value is a function.
EXPORT(script_boot) void script_boot(char *bytes, size_t length) {
  static const JSCFunctionListEntry functions[] = {
      JS_CFUNC_DEF("log", 1, native_log),
      JS_CFUNC_DEF("random", 0, native_random),
      JS_CFUNC_DEF("structuredClone", 1, native_clone),
  };
  JSRuntime *runtime =
      JS_NewRuntime3(&(JSRuntimeOptions){.version = JS_RUNTIME_OPTIONS_VERSION, .random_bytes = no_chance});
  // Half the module's stack, so that endless recursion is the language's own error.
  JS_SetMaxStackSize(runtime, 1 << 20);
  JS_SetModuleLoaderFunc(runtime, resolve_module, load_module, NULL);
  ctx = JS_NewContext(runtime);
  JSValue native = JS_NewObject(ctx);
  JS_SetPropertyFunctionList(ctx, native, functions, sizeof functions / sizeof *functions);
  add_bridge(native);
  add_files(native);
  char *text = terminated((Bytes){bytes, length});
  prelude = JS_Eval(ctx, text, length, "<runtime>", JS_EVAL_FLAG_STRICT);
  if (!JS_IsException(prelude)) prelude = JS_Call(ctx, prelude, JS_UNDEFINED, 1, &native);
  if (JS_IsException(prelude)) {
    puts(JS_ToCString(ctx, JS_GetException(ctx)));
    abort();
  }
  free(memset(text, 0, length));
  free(memset(bytes, 0, length));
  JS_RunGC(runtime);
  reserve_heap();
}

// Reads the game, the main file and each file, and returns the main one.
static File *read_files(Bytes list, bool with_bytecode) {
  Bytes name, main, path;
  next_field(&list, &name);
  next_field(&list, &main);
  game = terminated(name);
  if (chdir(HOME)) abort();
  while (next_field(&list, &path)) {
    File *file = add_file(path);
    next_field(&list, &file->source);
    if (with_bytecode) next_field(&list, &file->bytecode);
  }
  return file_at(terminated(main));
}

static void put_field(FILE *out, const void *bytes, uint32_t length) {
  if (!fwrite(&length, sizeof length, 1, out) || fwrite(bytes, 1, length, out) != length) script_out_of_memory();
}

EXPORT(script_compile) const Bytes *script_compile(char *bytes, size_t length) {
  const File *main = read_files((Bytes){bytes, length}, false);
  char *program;
  FILE *out = open_memstream(&program, &length);
  put_field(out, game, strlen(game));
  put_field(out, main->path, strlen(main->path));
  // Compiling one can add others to the list.
  for (const File *file = files; file; file = file->next) {
    // One that does not compile is compiled again, and throws, when it is imported.
    JSValue module = load(file);
    size_t size = 0;
    uint8_t *bytecode = JS_IsException(module) ? NULL : JS_WriteObject(ctx, &size, module, JS_WRITE_OBJ_BYTECODE);
    JS_FreeValue(ctx, JS_GetException(ctx));
    put_field(out, file->path, strlen(file->path));
    put_field(out, file->source.bytes, file->source.length);
    put_field(out, bytecode, size);
  }
  if (fclose(out)) script_out_of_memory();
  return reply(program, length);
}

EXPORT(script_start) void script_start(char *program, size_t length) {
  const File *main = read_files((Bytes){program, length}, true);
  JSValue module = checked(load(main));
  if (JS_ResolveModule(ctx, module)) fail_with(JS_GetException(ctx));
  settle(checked(JS_EvalFunction(ctx, module)));
  JSValue exports = checked(JS_GetModuleNamespace(ctx, JS_VALUE_GET_PTR(module)));
  JSValue arguments[] = {exports, JS_NewString(ctx, main->path), JS_NewString(ctx, game)};
  play = checked(ask_prelude("entryOf", 3, arguments));
  // The collector would otherwise walk all that start-up has built, in the middle of some turn.
  js_freeze_objects(JS_GetRuntime(ctx));
}

EXPORT(IaMain) void IaMain(void) { settle(checked(JS_Call(ctx, play, JS_UNDEFINED, 0, NULL))); }

static int frames_reported;

static bool report_frame(const char *function, const char *path, int line, int column) {
  if (!file_at(path)) return true;
  if (!*function || strcmp(function, "<eval>") == 0) function = "<anonymous>";
  report_field(function, strlen(function));
  report_field(path, strlen(path));
  report_number(line);
  report_number(column);
  return ++frames_reported < MOST_FRAMES;
}

EXPORT(script_frame_word) void *script_frame_word(void) { return js_frame_word(ctx); }

EXPORT(script_running) const Bytes *script_running(void) {
  return reply(running, js_running_functions(ctx, running, MOST_RUNNING) * sizeof *running);
}

EXPORT(script_function) const Bytes *script_function(void *function) {
  js_visit_function(ctx, function, report_frame);
  return report();
}

static const Bytes *report_all(JSValue fields) {
  checked(fields);
  for (uint32_t i = 0;; i++) {
    JSValue field = checked(JS_GetPropertyUint32(ctx, fields, i));
    size_t length;
    const char *text = JS_IsUndefined(field) ? NULL : JS_ToCStringLen(ctx, &length, field);
    if (!text) return report();
    report_field(text, length);
  }
}

EXPORT(script_explain) const Bytes *script_explain(void) {
  if (JS_IsUninitialized(uncaught)) {
    report_field("", 0);
    report_field("", 0);
    frames_reported = 0;
    js_each_frame(ctx, report_frame);
    return report();
  }
  JSValue backtrace;
  js_std_cmd(TAKE_BACKTRACE, ctx, &backtrace);
  return report_all(ask_prelude("explain", 3, (JSValue[]){uncaught, backtrace, JS_NewString(ctx, game)}));
}

EXPORT(script_warnings) const Bytes *script_warnings(void) { return report_all(ask_prelude("warnings", 0, NULL)); }

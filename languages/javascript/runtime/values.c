// JavaScript's values for the bridge, and the bridge's calls as JavaScript functions.
#include <stdlib.h>
#include <string.h>

#include "bridge.h"
#include "native.h"
#include "script.h"

_Static_assert(sizeof(JSValue) == sizeof(Value), "a JSValue is one NaN-boxed word");

// By the bridge's numbers.
static struct {
  JSValue prototype;
  JSAtom fields[MOST_FIELDS];
} types[MOST_TYPES];

static JSClassID native_class;
// From the prelude: each gives an array or a text, or undefined for a value of another kind.
static JSValue to_items, to_pairs, to_shown;

static JSValue made(JSValue value) {
  if (JS_IsException(value)) script_out_of_memory();
  return value;
}

Value make_nothing(void) { return JS_NULL; }
Value make_bool(bool truth) { return JS_NewBool(ctx, truth); }
Value make_int(int64_t number) { return JS_NewInt64(ctx, number); }
Value make_real(double number) { return JS_NewFloat64(ctx, number); }
Value make_member(uint32_t type, int32_t number) { return JS_NewInt32(ctx, number); }
Value make_text(const char *text, size_t length) { return made(JS_NewStringLen(ctx, text, length)); }
Value make_list(const Value *items, size_t count) { return made(JS_NewArrayFrom(ctx, count, items)); }

static void define(JSValue object, JSAtom name, JSValue value) {
  if (JS_DefinePropertyValue(ctx, object, name, value, JS_PROP_C_W_E) < 0) script_out_of_memory();
}

Value make_map(const Value *pairs, size_t count) {
  JSValue map = made(JS_NewObject(ctx));
  for (const Value *pair = pairs; pair < pairs + 2 * count; pair += 2) {
    JSAtom key = JS_ValueToAtom(ctx, pair[0]);
    define(map, key, pair[1]);
    JS_FreeAtom(ctx, key);
    JS_FreeValue(ctx, pair[0]);
  }
  return map;
}

Value make_record(uint32_t type, const Value *fields, size_t count) {
  JSValue record = made(JS_NewObjectProto(ctx, types[type].prototype));
  for (size_t i = 0; i < count; i++) define(record, types[type].fields[i], fields[i]);
  return record;
}

Value make_object(uint32_t type, void *object) {
  JSValue native = made(JS_NewObjectProtoClass(ctx, types[type].prototype, native_class));
  JS_SetOpaque(native, object);
  return native;
}

static void finalize(JSRuntime *runtime, JSValueConst native) {
  bridge_drop(JS_GetOpaque(native, native_class));
}

void release_value(Value owned) { JS_FreeValue(ctx, owned); }
bool is_nothing(Value value) { return JS_IsNull(value) || JS_IsUndefined(value); }
bool read_truth(Value value) { return JS_ToBool(ctx, value) > 0; }
void *read_object(Value value) { return JS_GetOpaque(value, native_class); }

bool read_real(Value value, double *number) { return JS_IsNumber(value) && !JS_ToFloat64(ctx, number, value); }

bool read_int(Value value, int64_t *number) {
  if (JS_VALUE_GET_TAG(value) == JS_TAG_INT) {
    *number = JS_VALUE_GET_INT(value);
    return true;
  }
  if (!JS_IsNumber(value)) return false;
  double real = JS_VALUE_GET_FLOAT64(value);
  return real > -0x1p53 && real < 0x1p53 && (*number = real) == real;
}

bool read_text(Value value, const char **text, size_t *length) {
  const char *bytes = JS_IsString(value) ? JS_ToCStringLen(ctx, length, value) : NULL;
  if (!bytes) return false;
  *text = memcpy(lend_memory(*length), bytes, *length);
  JS_FreeCString(ctx, bytes);
  return true;
}

bool call_value(Value function, const Value *arguments, size_t count, Value *result) {
  *result = JS_HasException(ctx) ? JS_EXCEPTION
                                 : JS_Call(ctx, function, JS_UNDEFINED, count, (JSValue *)arguments);
  for (size_t i = 0; i < count; i++) JS_FreeValue(ctx, arguments[i]);
  return !JS_IsException(lend_value(*result));
}

static JSValue convert(JSValue converter, JSValue value) {
  JSValue argument = JS_DupValue(ctx, value), result;
  call_value(converter, &argument, 1, &result);
  return result;
}

static bool lend_items(JSValue array, const Value **items, size_t *count) {
  int64_t length;
  if (!JS_IsArray(array) || JS_GetLength(ctx, array, &length)) return false;
  if (length > 1 << 24) script_out_of_memory();
  Value *values = lend_memory(length * sizeof *values);
  for (int64_t i = 0; i < length; i++) {
    values[i] = lend_value(JS_GetPropertyUint32(ctx, array, i));
    if (JS_IsException(values[i])) return false;
  }
  *items = values;
  *count = length;
  return true;
}

bool read_list(Value value, const Value **items, size_t *count) {
  if (!JS_IsObject(value)) return false;
  return lend_items(JS_IsArray(value) ? value : convert(to_items, value), items, count);
}

bool read_map(Value value, const Value **pairs, size_t *count) {
  if (!JS_IsObject(value) || JS_IsArray(value)) return false;
  if (!lend_items(convert(to_pairs, value), pairs, count)) return false;
  *count /= 2;
  return true;
}

bool read_record(Value value, uint32_t type, Value *fields, size_t count) {
  if (!JS_IsObject(value)) return false;
  bool is_array = JS_IsArray(value);
  for (size_t i = 0; i < count; i++) {
    fields[i] = is_array ? JS_GetPropertyUint32(ctx, value, i)
                         : JS_GetProperty(ctx, value, types[type].fields[i]);
    if (JS_VALUE_HAS_REF_COUNT(fields[i])) lend_value(fields[i]);
    if (JS_IsException(fields[i]) || JS_IsUndefined(fields[i])) return false;
  }
  return true;
}

Value show_value(Value value) { return convert(to_shown, value); }

typedef struct {
  const void *call;
  const char *name;
  int parameters;
} Call;

// A method's `magic` is 1: its object is its first argument.
static JSValue run_call(JSContext *ctx, JSValueConst self, int count, JSValueConst *given, int magic,
                        void *opaque) {
  const Call *call = opaque;
  Value arguments[MOST_PARAMETERS] = {self}, result;
  for (int i = magic; i < call->parameters; i++) {
    arguments[i] = i - magic < count ? given[i - magic] : JS_UNDEFINED;
  }
  size_t lent = loans;
  enum Ending ending = bridge_call(call->call, arguments, &result);
  if (loans != lent) recall_loans(lent);
  if (ending == RAISED) return JS_EXCEPTION;
  // Reading an argument can run the script's own code, whose error then comes first.
  if (!JS_HasException(ctx)) {
    if (ending == RETURNED) return result;
    const char *message = JS_ToCString(ctx, result);
    (ending == TYPE_ERROR ? JS_ThrowTypeError : JS_ThrowRangeError)(ctx, "%s(): %s", call->name, message);
    JS_FreeCString(ctx, message);
  }
  JS_FreeValue(ctx, result);
  return JS_EXCEPTION;
}

// The prelude alone calls these, while it boots.
static JSValue describe(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  return bridge_describe();
}

static JSValue make_function(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  Call *call = malloc(sizeof *call);
  *call = (Call){(const void *)JS_VALUE_GET_INT(given[0]), JS_ToCString(ctx, given[1]),
                 JS_VALUE_GET_INT(given[2])};
  if (call->parameters > MOST_PARAMETERS) abort();
  return JS_NewCClosure(ctx, run_call, call->name, NULL, 0, JS_ToBool(ctx, given[3]), call);
}

static JSValue set_type(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  int type = JS_VALUE_GET_INT(given[0]);
  if (type >= MOST_TYPES || count - 2 > MOST_FIELDS) abort();
  types[type].prototype = JS_DupValue(ctx, given[1]);
  for (int i = 2; i < count; i++) types[type].fields[i - 2] = JS_ValueToAtom(ctx, given[i]);
  return JS_UNDEFINED;
}

static JSValue set_converters(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  to_items = JS_DupValue(ctx, given[0]);
  to_pairs = JS_DupValue(ctx, given[1]);
  to_shown = JS_DupValue(ctx, given[2]);
  return JS_UNDEFINED;
}

void add_bridge(JSValue native) {
  static const JSCFunctionListEntry functions[] = {
      JS_CFUNC_DEF("describe", 0, describe),
      JS_CFUNC_DEF("makeFunction", 4, make_function),
      JS_CFUNC_DEF("setConverters", 3, set_converters),
      JS_CFUNC_DEF("setType", 2, set_type),
  };
  JSRuntime *runtime = JS_GetRuntime(ctx);
  JS_NewClass(runtime, JS_NewClassID(runtime, &native_class),
              &(JSClassDef){.class_name = "Native", .finalizer = finalize});
  JS_SetPropertyFunctionList(ctx, native, functions, sizeof functions / sizeof *functions);
}

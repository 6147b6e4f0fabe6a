// Between a language's values and the Rust SDK (bridge/src).
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A value of the script's, in whatever form its interpreter has.
typedef uint64_t Value;
enum Ending { RETURNED, TYPE_ERROR, VALUE_ERROR, RAISED };
enum { MOST_PARAMETERS = 4, MOST_TYPES = 32, MOST_FIELDS = 8 };

// The bridge defines these. `arguments` has one value for each of the call's parameters.
Value bridge_describe(void);
enum Ending bridge_call(const void *call, const Value *arguments, Value *result);
void bridge_drop(void *object);
void bridge_settings(const char *view, size_t length);

// The language defines the rest. These return a new reference, and take over those they are given.
Value make_nothing(void);
Value make_bool(bool truth);
Value make_int(int64_t number);
Value make_real(double number);
Value make_text(const char *text, size_t length);
Value make_list(const Value *items, size_t count);
Value make_map(const Value *pairs, size_t count);
Value make_member(uint32_t type, int32_t number);
Value make_record(uint32_t type, const Value *fields, size_t count);
Value make_object(uint32_t type, void *object);

// These answer false or NULL for a value of another kind. What they lend lasts until the call ends.
bool is_nothing(Value value);
bool read_int(Value value, int64_t *number);
bool read_real(Value value, double *number);
bool read_truth(Value value);
bool read_text(Value value, const char **text, size_t *length);
bool read_list(Value value, const Value **items, size_t *count);
bool read_map(Value value, const Value **pairs, size_t *count);
bool read_record(Value value, uint32_t type, Value *fields, size_t count);
void *read_object(Value value);
Value show_value(Value value);
// It takes over the arguments. False if the function raised.
bool call_value(Value function, const Value *arguments, size_t count, Value *result);

// What has been lent is kept on a stack, which each call cuts back to where it found it.
extern size_t loans;
Value lend_value(Value owned);
void *lend_memory(size_t size);
void recall_loans(size_t keep);
// The language's way to drop a reference.
void release_value(Value owned);

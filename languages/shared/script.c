// The exports and helpers that are the same in every language.
#include "script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bridge.h"

uint32_t script_salt;
void *running[MOST_RUNNING];

static char report_bytes[48 << 10];
static size_t report_length;
static _Alignas(16) char spare_stack[512 << 10];

EXPORT(script_allocate) void *script_allocate(size_t size) {
  void *block = malloc(size);
  if (!block) script_out_of_memory();
  return block;
}

EXPORT(script_settings) void script_settings(const char *view, size_t length) {
  bridge_settings(view, length);
}

EXPORT(script_seed) void script_seed(uint32_t salt) { script_salt = salt; }

// A trap leaves the interpreter's frames on the stack, where script_explain reads them.
EXPORT(script_spare_stack) void *script_spare_stack(void) {
  return spare_stack + sizeof spare_stack;
}

void reserve_heap(void) {
  void *volatile block = script_allocate(1 << 20);
  free(block);
}

void script_out_of_memory(void) {
  static const char message[] = "it ran out of memory";
  host_panic(message, sizeof message - 1);
}

bool next_field(Bytes *list, Bytes *field) {
  uint32_t length;
  if (list->length < sizeof length) return false;
  memcpy(&length, list->bytes, sizeof length);
  *field = (Bytes){list->bytes + sizeof length, length};
  *list = (Bytes){field->bytes + length, list->length - sizeof length - length};
  return true;
}

const Bytes *reply(const void *bytes, size_t length) {
  static Bytes last;
  last = (Bytes){bytes, length};
  return &last;
}

void report_field(const char *text, size_t length) {
  // No one field may crowd out the frames.
  uint32_t kept = length < 16 << 10 ? length : 16 << 10;
  if (report_length + sizeof kept + kept > sizeof report_bytes) return;
  memcpy(report_bytes + report_length, &kept, sizeof kept);
  memcpy(report_bytes + report_length + sizeof kept, text, kept);
  report_length += sizeof kept + kept;
}

void report_number(int number) {
  char digits[12];
  report_field(digits, snprintf(digits, sizeof digits, "%d", number < 0 ? 0 : number));
}

const Bytes *report(void) {
  size_t length = report_length;
  report_length = 0;
  return reply(report_bytes, length);
}

// Between a runtime and the sandbox. docs/scripts-abi.md describes the exports.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(#name)))
#define HOST(name) __attribute__((import_module("stallmanite_v1"), import_name(#name)))

HOST(log) void host_log(const char *text, size_t length);
HOST(panic) _Noreturn void host_panic(const char *text, size_t length);

typedef struct {
  const char *bytes;
  size_t length;
} Bytes;

// Takes the first field off a list of them, each a 32-bit length and that many bytes.
bool next_field(Bytes *list, Bytes *field);
// Makes bytes what an export returns.
const Bytes *reply(const void *bytes, size_t length);

// A report is fields too: the error's last line, its traceback, then for each frame, innermost
// first, the function, file, line and column. Writing one allocates nothing.
void report_field(const char *text, size_t length);
void report_number(int number);
const Bytes *report(void);
enum { MOST_FRAMES = 24 };

// Room for what script_running lists. It is deeper than either language lets a script recurse.
enum { MOST_RUNNING = 4096 };
extern void *running[MOST_RUNNING];

// Stands for the seed and seat. It is 0 during start-up.
extern uint32_t script_salt;

// Leaves room in the snapshot, since growing memory is the slowest part of starting a small bot.
void reserve_heap(void);
_Noreturn void script_out_of_memory(void);

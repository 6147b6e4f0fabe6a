// This compiler cannot unwind. numpy checks its arguments before it calls its C++, which then
// throws only for lack of memory.
#include <stdlib.h>

extern "C" {
[[noreturn]] void script_out_of_memory();

void *__cxa_allocate_exception(size_t) { script_out_of_memory(); }
void __cxa_throw(void *, void *, void (*)(void *)) { script_out_of_memory(); }
}

void *operator new(size_t size) {
  void *block = malloc(size ? size : 1);
  if (!block) script_out_of_memory();
  return block;
}

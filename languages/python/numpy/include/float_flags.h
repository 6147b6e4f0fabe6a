// Works out, from a result that is not finite, which flag a processor would have raised.
#pragma once
#include <sys/types.h>

// One of a ufunc's loops, whose inputs and one output are all float32 or all float64.
typedef struct {
  void (*run)(char **operands, const ssize_t *count, const ssize_t *strides, void *data);
  void *data;
  const char *name;
  int inputs;
  ssize_t size;
} FloatLoop;

void run_with_flags(const FloatLoop *loop, char *const *operands, ssize_t count,
                    const ssize_t *strides);
// `name` is the ufunc's. One of a single input gives it twice.
void flag_result(const char *name, double a, double b, double result);

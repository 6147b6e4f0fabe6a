#include "float_flags.h"

#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

int float_flags;

static bool is_pole(const char *name, double a, double b) {
  if (!strcmp(name, "add") || !strcmp(name, "subtract") || !strcmp(name, "multiply")) return false;
  if (!strcmp(name, "log1p") || !strcmp(name, "arctanh")) return true;
  return a == 0 || b == 0;
}

void flag_result(const char *name, double a, double b, double result) {
  if (isnan(result) && !isnan(a) && !isnan(b)) {
    feraiseexcept(FE_INVALID);
  } else if (isinf(result) && isfinite(a) && isfinite(b)) {
    feraiseexcept(is_pole(name, a, b) ? FE_DIVBYZERO : FE_OVERFLOW);
  }
}

static double read(const char *at, ssize_t size) {
  return size == sizeof(float) ? *(const float *)at : *(const double *)at;
}

// Adding 1 to an exponent of all ones carries into the sign. Integers need no check for NaN.
static inline bool all_finite(const char *at, ssize_t count, ssize_t stride, ssize_t size) {
  uint32_t exponent = size == sizeof(float) ? 0x7f800000 : 0x7ff00000, one = exponent & -exponent;
  uint32_t carries = 0;
  at += size - sizeof exponent;
#pragma clang loop unroll_count(4)
  for (; count > 0; count--, at += stride) carries |= (*(const uint32_t *)at & exponent) + one;
  return !(carries >> 31);
}

// `inputs` hold what they did before the loop ran.
static void flag_results(const FloatLoop *loop, char *const *inputs, const ssize_t *strides,
                         const char *results, ssize_t stride, ssize_t count) {
  ssize_t size = loop->size, last = loop->inputs - 1;
  if (all_finite(results, count, stride, size)) return;
  for (ssize_t i = 0; i < count; i++) {
    double result = read(results + i * stride, size);
    if (isfinite(result)) continue;
    flag_result(loop->name, read(inputs[0] + i * strides[0], size),
                read(inputs[last] + i * strides[last], size), result);
  }
}

// Each step's result is the next one's first input, as in `sum`.
static void reduce(const FloatLoop *loop, char *const *operands, ssize_t count,
                   const ssize_t *strides) {
  double first = read(operands[0], loop->size), worst = read(operands[1], loop->size);
  loop->run((char **)operands, &count, strides, loop->data);
  double result = read(operands[2], loop->size);
  if (isfinite(result)) return;
  for (ssize_t i = 1; i < count && !isnan(worst); i++) {
    double item = read(operands[1] + i * strides[1], loop->size);
    if (!isfinite(item) || (item == 0 && isfinite(worst))) worst = item;
  }
  flag_result(loop->name, first, worst, result);
}

// The results overwrite an input, so a piece of it at a time is kept.
static void run_in_place(const FloatLoop *loop, char *const *operands, ssize_t count,
                         const ssize_t *strides) {
  enum { PIECE = 256 };
  _Alignas(double) char kept[PIECE * sizeof(double)];
  ssize_t size = loop->size, out = loop->inputs, input_strides[2];
  for (ssize_t done = 0; done < count; done += PIECE) {
    ssize_t length = count - done < PIECE ? count - done : PIECE;
    char *piece[3], *inputs[2];
    for (int i = 0; i <= out; i++) piece[i] = operands[i] + done * strides[i];
    for (int i = 0; i < out; i++) {
      bool is_overwritten = operands[i] == operands[out];
      inputs[i] = is_overwritten ? kept : piece[i];
      input_strides[i] = is_overwritten ? size : strides[i];
    }
    char *from = piece[out];
    if (size == sizeof(float)) {
      for (ssize_t i = 0; i < length; i++, from += strides[out]) memcpy(kept + 4 * i, from, 4);
    } else {
      for (ssize_t i = 0; i < length; i++, from += strides[out]) memcpy(kept + 8 * i, from, 8);
    }
    loop->run(piece, &length, strides, loop->data);
    flag_results(loop, inputs, input_strides, piece[out], strides[out], length);
  }
}

void run_with_flags(const FloatLoop *loop, char *const *operands, ssize_t count,
                    const ssize_t *strides) {
  int out = loop->inputs;
  if (count == 0) return;
  if (out == 2 && operands[0] == operands[2] && strides[0] == 0 && strides[2] == 0) {
    reduce(loop, operands, count, strides);
  } else if (operands[0] == operands[out] || operands[out - 1] == operands[out]) {
    run_in_place(loop, operands, count, strides);
  } else {
    loop->run((char **)operands, &count, strides, loop->data);
    flag_results(loop, operands, strides, operands[out], strides[out], count);
  }
}

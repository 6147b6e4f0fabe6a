// The inner loops work on vectors, which have one lane unless this is compiled with -msimd128.
#include "matrices.h"

#include <stdlib.h>
#include <string.h>

// A loop that leaves no trace in the code.
#define EACH(index, count) _Pragma("unroll") for (int index = 0; index < count; index++)

namespace {

Matrix transposed(Matrix matrix) { return {matrix.data, matrix.column_stride, matrix.row_stride}; }

template <class T>
struct Product {
#ifdef __wasm_simd128__
  typedef T Vector __attribute__((vector_size(16), aligned(sizeof(T))));
#else
  typedef T Vector;
#endif
  static constexpr ssize_t SIZE = sizeof(T), LANES = sizeof(Vector) / SIZE, STEP = 16;

  static T &at(char *data, ssize_t index, ssize_t stride) { return *(T *)(data + index * stride); }
  static Vector load(const T *from) { return *(const Vector *)from; }

  // Keeps the compiler from walking a loop by one shared index, which costs an addition a load.
  static const T *opaque(const T *pointer) {
    asm("" : "+r"(pointer));
    return pointer;
  }

  // Adds to `out` so many rows of `b`, each times its item of `a`.
  template <int ROWS>
  static void add_rows(char *a, ssize_t a_stride, char *b, ssize_t b_stride, T *out, ssize_t n) {
    T factors[ROWS];
    const T *rows[ROWS];
    EACH(r, ROWS) factors[r] = at(a, r, a_stride), rows[r] = &at(b, r, b_stride);
    for (; n >= STEP; n -= STEP, out = (T *)opaque(out + STEP)) {
#pragma unroll
      for (int j = 0; j < STEP; j += LANES) {
        Vector sum = load(out + j);
        EACH(r, ROWS) sum += factors[r] * load(rows[r] + j);
        *(Vector *)(out + j) = sum;
      }
      EACH(r, ROWS) rows[r] = opaque(rows[r] + STEP);
    }
#pragma nounroll
    for (ssize_t j = 0; j < n; j++) {
      T sum = out[j];
      EACH(r, ROWS) sum += factors[r] * rows[r][j];
      out[j] = sum;
    }
  }

  // For a `b` whose rows lie in order in memory.
  static void by_rows(char *a, ssize_t a_stride, Matrix b, T *out, ssize_t k, ssize_t n) {
    memset(out, 0, n * SIZE);
    for (; k >= 4; k -= 4, a += 4 * a_stride, b.data += 4 * b.row_stride) {
      add_rows<4>(a, a_stride, b.data, b.row_stride, out, n);
    }
    for (; k > 0; k--, a += a_stride, b.data += b.row_stride) {
      add_rows<1>(a, a_stride, b.data, b.row_stride, out, n);
    }
  }

  // The dot products of `a` with so many columns of `b`.
  template <int COLUMNS>
  static void dots(const T *a, char *b, ssize_t b_stride, char *out, ssize_t out_stride, ssize_t k) {
    Vector sums[COLUMNS] = {};
    const T *columns[COLUMNS];
    EACH(c, COLUMNS) columns[c] = &at(b, c, b_stride);
    for (; k >= STEP; k -= STEP, a = opaque(a + STEP)) {
#pragma unroll
      for (int i = 0; i < STEP; i += 4 * LANES) {
        EACH(c, COLUMNS) {
          auto term = [&](int at) { return load(a + at) * load(columns[c] + at); };
          sums[c] += term(i) + term(i + LANES) + term(i + 2 * LANES) + term(i + 3 * LANES);
        }
      }
      EACH(c, COLUMNS) columns[c] = opaque(columns[c] + STEP);
    }
    EACH(c, COLUMNS) {
      T sum = 0;
      EACH(lane, LANES) sum += ((T *)&sums[c])[lane];
#pragma nounroll
      for (ssize_t i = 0; i < k; i++) sum += a[i] * columns[c][i];
      at(out, c, out_stride) = sum;
    }
  }

  // For a `b` whose columns lie in order in memory, as transposed weights' do.
  static void by_columns(const T *a, Matrix b, char *out, ssize_t stride, ssize_t k, ssize_t n) {
    for (; n >= 4; n -= 4, b.data += 4 * b.column_stride, out += 4 * stride) {
      dots<4>(a, b.data, b.column_stride, out, stride, k);
    }
    for (; n > 0; n--, b.data += b.column_stride, out += stride) dots<1>(a, b.data, 0, out, 0, k);
  }

  static void by_items(char *a, ssize_t a_stride, Matrix b, char *out, ssize_t stride, ssize_t k,
                       ssize_t n) {
    for (ssize_t j = 0; j < n; j++, b.data += b.column_stride) {
      T sum = 0;
      for (ssize_t i = 0; i < k; i++) sum += at(a, i, a_stride) * at(b.data, i, b.row_stride);
      at(out, j, stride) = sum;
    }
  }

  static void multiply(Matrix a, Matrix b, Matrix c, ssize_t m, ssize_t k, ssize_t n) {
    // The inner loops run along `b`, so a narrow one changes places with `a`.
    if (n < 4 && m > n) return multiply(transposed(b), transposed(a), transposed(c), n, k, m);
    bool has_rows = b.column_stride == SIZE && n >= 4, has_columns = b.row_stride == SIZE && k >= 4;
    // Room to put a row of `c`, or else of `a`, in order. Without it the slow way is taken.
    ssize_t room = has_rows ? (c.column_stride != SIZE) * n
                            : (has_columns && a.column_stride != SIZE) * k;
    T *spare = room ? (T *)calloc(room, SIZE) : nullptr;
    if (room && !spare) has_rows = has_columns = false;
    for (; m > 0; m--, a.data += a.row_stride, c.data += c.row_stride) {
      if (has_rows) {
        by_rows(a.data, a.column_stride, b, spare ? spare : (T *)c.data, k, n);
        for (ssize_t j = 0; j < room; j++) at(c.data, j, c.column_stride) = spare[j];
      } else if (has_columns) {
        for (ssize_t i = 0; i < room; i++) spare[i] = at(a.data, i, a.column_stride);
        by_columns(spare ? spare : (T *)a.data, b, c.data, c.column_stride, k, n);
      } else {
        by_items(a.data, a.column_stride, b, c.data, c.column_stride, k, n);
      }
    }
    free(spare);
  }
};

}  // namespace

void multiply_matrices(ssize_t size, const Matrix *a, const Matrix *b, const Matrix *c, ssize_t m,
                       ssize_t k, ssize_t n) {
  if (size == sizeof(float)) {
    Product<float>::multiply(*a, *b, *c, m, k, n);
  } else {
    Product<double>::multiply(*a, *b, *c, m, k, n);
  }
}

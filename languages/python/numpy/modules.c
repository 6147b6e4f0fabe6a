// numpy's extension modules, which are built in.
#include <Python.h>

#define MODULES(X)                 \
  X(_core, _multiarray_umath)      \
  X(fft, _pocketfft_umath)         \
  X(linalg, _umath_linalg)         \
  X(random, _bounded_integers)     \
  X(random, _common)               \
  X(random, _generator)            \
  X(random, _mt19937)              \
  X(random, _pcg64)                \
  X(random, _philox)               \
  X(random, _sfc64)                \
  X(random, bit_generator)         \
  X(random, mtrand)

#define DECLARE(package, name) PyObject *PyInit_##name(void);
#define REGISTER(package, name) PyImport_AppendInittab("numpy." #package "." #name, PyInit_##name);

MODULES(DECLARE)

void register_numpy(void) { MODULES(REGISTER) }

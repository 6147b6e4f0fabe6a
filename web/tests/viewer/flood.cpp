// Writes markup, terminal codes and stray bytes, far past the log's limits.
#include <cstdio>

#include "ia_user.h"

static char text[65536] = "<script>alert(1)</script><img src=x>\x1b[2J\xe2\x80\xae\xff";

extern "C" void IaMain() {
  fwrite(text, 1, sizeof text, stdout);
  fflush(stdout);
}

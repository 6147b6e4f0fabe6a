#define _GNU_SOURCE
#include "descriptors.h"

#include <stdint.h>
#include <unistd.h>

static ssize_t read_from(void *descriptor, char *bytes, size_t length) {
  return read((intptr_t)descriptor, bytes, length);
}

// The C library takes a short write for a whole one.
static ssize_t write_to(void *descriptor, const char *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t written = write((intptr_t)descriptor, bytes + done, length - done);
    if (written <= 0) return -1;
    done += written;
  }
  return length;
}

static int seek_in(void *descriptor, off_t *position, int whence) {
  *position = lseek((intptr_t)descriptor, *position, whence);
  return *position < 0 ? -1 : 0;
}

FILE *borrow_descriptor(int descriptor, const char *mode) {
  cookie_io_functions_t functions = {.read = read_from, .write = write_to, .seek = seek_in};
  return fopencookie((void *)(intptr_t)descriptor, mode, functions);
}

#include "files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

File *files;

char *terminated(Bytes text) {
  char *copy = malloc(text.length + 1);
  if (!copy) script_out_of_memory();
  memcpy(copy, text.bytes, text.length);
  copy[text.length] = 0;
  return copy;
}

File *add_file(Bytes path) {
  static File **last = &files;
  File *file = *last = calloc(1, sizeof *file);
  if (!file) script_out_of_memory();
  file->path = terminated(path);
  last = &file->next;
  return file;
}

File *file_at(const char *path) {
  File *file = files;
  while (file && strcmp(file->path, path) != 0) file = file->next;
  return file;
}

// Its size, or -1 if it is no file.
static off_t size_of(const char *path) {
  struct stat status;
  return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

// The caller frees the bytes, which are NULL if there is no such file.
static Bytes read_whole(const char *path) {
  off_t size = size_of(path);
  int descriptor = size < 0 ? -1 : open(path, O_RDONLY);
  if (descriptor < 0) return (Bytes){0};
  char *bytes = malloc(size + 1);
  if (!bytes) script_out_of_memory();
  if (read(descriptor, bytes, size) != size) abort();
  close(descriptor);
  return (Bytes){bytes, size};
}

File *source_file(const char *path) {
  File *file = file_at(path);
  if (file) return file;
  Bytes source = read_whole(path);
  if (!source.bytes) return NULL;
  file = add_file((Bytes){path, strlen(path)});
  file->source = source;
  return file;
}

static JSValue native_paths(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  JSValue paths = JS_NewArray(ctx);
  uint32_t index = 0;
  for (File *file = files; file; file = file->next) {
    JS_SetPropertyUint32(ctx, paths, index++, JS_NewString(ctx, file->path));
  }
  return paths;
}

static JSValue native_size(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  const char *path = JS_ToCString(ctx, given[0]);
  off_t size = size_of(path);
  JS_FreeCString(ctx, path);
  return path ? JS_NewInt32(ctx, size) : JS_EXCEPTION;
}

static JSValue native_read(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  const char *path = JS_ToCString(ctx, given[0]);
  if (!path) return JS_EXCEPTION;
  Bytes file = read_whole(path);
  JS_FreeCString(ctx, path);
  if (!file.bytes) return JS_UNDEFINED;
  JSValue content = JS_ToBool(ctx, given[1]) ? JS_NewStringLen(ctx, file.bytes, file.length)
                                             : JS_NewUint8ArrayCopy(ctx, (const uint8_t *)file.bytes, file.length);
  free((void *)file.bytes);
  return content;
}

static JSValue native_list(JSContext *ctx, JSValueConst self, int count, JSValueConst *given) {
  const char *path = JS_ToCString(ctx, given[0]);
  if (!path) return JS_EXCEPTION;
  DIR *folder = opendir(path);
  JS_FreeCString(ctx, path);
  if (!folder) return JS_UNDEFINED;
  JSValue names = JS_NewArray(ctx);
  uint32_t index = 0;
  for (struct dirent *entry; (entry = readdir(folder));) {
    JS_SetPropertyUint32(ctx, names, index++, JS_NewString(ctx, entry->d_name));
  }
  closedir(folder);
  return names;
}

void add_files(JSValue native) {
  static const JSCFunctionListEntry functions[] = {
      JS_CFUNC_DEF("list", 1, native_list),
      JS_CFUNC_DEF("paths", 0, native_paths),
      JS_CFUNC_DEF("read", 2, native_read),
      JS_CFUNC_DEF("size", 1, native_size),
  };
  JS_SetPropertyFunctionList(ctx, native, functions, sizeof functions / sizeof *functions);
}

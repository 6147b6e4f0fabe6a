// A script's source files, and the prelude's way to read any file.
#pragma once
#include "native.h"
#include "script.h"

#define HOME "/bot"

// The bot's own have paths from its folder. Bytecode is empty if it is not compiled yet, or does not compile.
typedef struct File {
  char *path;
  Bytes source, bytecode;
  struct File *next;
} File;
extern File *files;

File *add_file(Bytes path);
// One that has been added, or NULL.
File *file_at(const char *path);
// The same, but it reads one that has not.
File *source_file(const char *path);
char *terminated(Bytes text);

// Adds the functions of files.c to the object that the prelude is given.
void add_files(JSValue native);

// What the parts of the JavaScript runtime share.
#pragma once
#include <quickjs.h>

extern JSContext *ctx;

// Adds the functions of values.c to the object that the prelude is given.
void add_bridge(JSValue native);

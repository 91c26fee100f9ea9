/* Assertions for the tests in C. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "gocl.h"

static void check(int holds, const char* what, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, what);
  exit(1);
}

static void check_code(gocl_error* error, int32_t code, int line) {
  check((error != NULL ? error->code : 0) == code, error != NULL ? error->message : "no error", line);
  gocl_error_free(error);
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) check_code(call, 0, __LINE__)
#define FAILS(call, code) check_code(call, code, __LINE__)

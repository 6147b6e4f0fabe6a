// What a language has lent to the calls in progress.
#include <stdlib.h>

#include "bridge.h"
#include "script.h"

typedef struct {
  Value value;
  void *memory;
} Loan;

size_t loans;
static Loan *stack;
static size_t room;

static void push(Loan loan) {
  if (loans == room) {
    room = 2 * room + 16;
    stack = realloc(stack, room * sizeof *stack);
    if (!stack) script_out_of_memory();
  }
  stack[loans++] = loan;
}

Value lend_value(Value owned) {
  push((Loan){.value = owned});
  return owned;
}

void *lend_memory(size_t size) {
  void *memory = malloc(size + 1);
  if (!memory) script_out_of_memory();
  push((Loan){.memory = memory});
  return memory;
}

void recall_loans(size_t keep) {
  while (loans > keep) {
    Loan loan = stack[--loans];
    if (loan.memory) {
      free(loan.memory);
    } else {
      release_value(loan.value);
    }
  }
}

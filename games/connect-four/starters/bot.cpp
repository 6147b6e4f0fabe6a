#include "stallmanite_json.h"
using namespace stallmanite;

// Plays as near the middle as it can. Start improving here.
Json play(const Json &view) {
  const int middle = view["columns"].size() / 2;
  int best = view["open"][0].as_int();
  for (const Json &column : view["open"]) {
    if (abs(column.as_int() - middle) < abs(best - middle)) best = column.as_int();
  }
  return best;
}

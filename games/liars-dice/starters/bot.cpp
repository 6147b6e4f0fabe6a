#include "stallmanite_json.h"
using namespace stallmanite;

// Calls any bid on over a third of the dice, and else raises. Start improving here.
Json play(const Json &view) {
  const Json &bids = view["bids"];
  const int count = bids.size() ? bids[bids.size() - 1]["count"].as_int() : 0;
  int total = 0, face = 2;
  for (const Json &dice : view["counts"]) total += dice.as_int();
  for (const Json &die : view["dice"]) face = die.as_int() > face ? die.as_int() : face;
  if (3 * count > total) return "call";
  return Json::object({{"count", count + 1}, {"face", face}});
}

#include "stallmanite_json.h"
using namespace stallmanite;

// Called once a turn. The game's rules say what the view holds, and what to return.
Json play(const Json &view) {
  printf("%s\n", view.dump().c_str());
  return nullptr;
}

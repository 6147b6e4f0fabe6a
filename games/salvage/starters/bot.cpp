// Every boat heads for the nearest wreck, and home when it is full.
// Start improving here: it gets stuck behind islands, wastes the wind, and sails into raiders.
#include "stallmanite_json.h"
using namespace stallmanite;

const int WIDTH = 18, HEIGHT = 12, HOLD = 12;
const struct {
  const char *order;
  int dx, dy;
} MOVES[] = {{"N", 0, -1}, {"E", 1, 0}, {"S", 0, 1}, {"W", -1, 0}};

// The moves from a cell to a goal if there were no land. The sea's edges join.
int distance(int x, int y, const Json &goal) {
  const int across = abs(x - goal["x"].as_int()), down = abs(y - goal["y"].as_int());
  return (2 * across > WIDTH ? WIDTH - across : across) + (2 * down > HEIGHT ? HEIGHT - down : down);
}

const char *order_for(const Json &view, const Json &boat) {
  const int x = boat["x"].as_int(), y = boat["y"].as_int();
  const Json *goal = &view["harbours"][view["you"].as_int()];
  if (boat["gold"].as_int() < HOLD && view["wrecks"].size() > 0) {
    goal = &view["wrecks"][0];
    for (const Json &wreck : view["wrecks"]) {
      if (distance(x, y, wreck) < distance(x, y, *goal)) goal = &wreck;
    }
  }
  const char *best = "dive";
  if (distance(x, y, *goal) == 0) return best;
  int least = WIDTH + HEIGHT;
  for (const auto &move : MOVES) {
    const int u = (x + move.dx + WIDTH) % WIDTH, v = (y + move.dy + HEIGHT) % HEIGHT;
    if (view["map"][v].as_string()[u] == '.' && distance(u, v, *goal) < least) {
      least = distance(u, v, *goal);
      best = move.order;
    }
  }
  return best;
}

Json play(const Json &view) {
  Json orders = Json::array();
  for (const Json &boat : view["boats"][view["you"].as_int()]) orders.push_back(order_for(view, boat));
  return orders;
}

// A Diplomacy bot that sends each unit towards the nearest centre it does not own.
//
// It never supports or defends. Those are the first things to add.
// stallmanite_diplomacy.h describes every call.

#include "stallmanite_diplomacy.h"

using namespace stallmanite;

void advance(Power me, const Position &position) {
  Provinces wanted = AllCentres() - position.Centres(me);
  // Two of our units that move to one province only bounce.
  Provinces taken = position.OccupiedBy(me);
  for (Unit unit : position.UnitsOf(me)) {
    Location best = NOWHERE;
    int lowest = 0;
    for (Location to : unit.Steps()) {
      if (taken.Contains(to)) continue;
      int distance = Unit{me, unit.kind, to}.Distance(wanted);
      int cost = 100 * (distance < 0 ? 99 : distance) + Random(100);
      if (best == NOWHERE || cost < lowest) best = to, lowest = cost;
    }
    // A centre changes hands only if we still stand in it after the autumn.
    if (best == NOWHERE || wanted.Contains(unit.location)) {
      Give(unit.Hold());
    } else {
      printf("%s heads for %s\n", ToString(unit).c_str(), ToString(best).c_str());
      taken.Insert(best);
      Give(unit.MoveTo(best));
    }
  }
}

// When we must remove units instead, the rules pick those farthest from home.
void build(Power me, const Position &position) {
  Provinces used;
  for (int due = position.BuildsDue(me); due > 0; due--) {
    std::vector<Order> open;
    for (Order order : position.LegalBuilds(me)) {
      if (!used.Contains(order.unit.location)) open.push_back(order);
    }
    Order chosen = open[Random(open.size())];
    used.Insert(chosen.unit.location);
    Give(chosen);
  }
}

// Called in every phase in which our power has something to order.
extern "C" void IaMain() {
  Power me = MyPower();
  Position position = Position::Now();
  if (GetPhase().IsMovement()) {
    advance(me, position);
  } else if (GetPhase().IsRetreat()) {
    for (Unit unit : position.Dislodged()) {
      if (unit.power == me) Give(position.LegalOrders(unit)[0]);
    }
  } else {
    build(me, position);
  }
}

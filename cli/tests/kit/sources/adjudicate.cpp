// Gives random legal orders. In each movement phase it adjudicates what has happened since the
// last, and expects the referee's reports and position.
#include <algorithm>
#include <cassert>

#include "stallmanite_diplomacy.h"

using namespace stallmanite;

Position last = Position::Opening();

void catchUp(const Position &now) {
  std::vector<Report> recent = RecentOrders();
  for (size_t at = 0; at < recent.size();) {
    std::vector<Order> orders;
    size_t first = at;
    for (; at < recent.size() && recent[at].stage == recent[first].stage; at++) {
      if (recent[at].given) orders.push_back(recent[at].order);
    }
    Position quiet = last;
    quiet.Advance(orders);
    std::vector<Report> reports = last.Adjudicate(orders);
    assert(reports.size() == at - first && quiet.Units() == last.Units());
    for (Report report : reports) {
      auto same = [&](Report real) {
        return real.order == report.order && real.result == report.result && real.year == report.year &&
               real.given == report.given && real.dislodged == report.dislodged;
      };
      assert(std::any_of(&recent[first], &recent[first] + reports.size(), same));
    }
  }
  assert(last.Units() == now.Units() && last.GetPhase().year == GetPhase().year);
  for (Power power : POWERS) assert(last.Centres(power) == now.Centres(power));
}

void describe(Position board) {
  Unit fleet = board.UnitAt(STP), army = board.UnitAt(PAR);
  printf("%s %s %s %d %d %d|", ToString(fleet).c_str(), NameOf(fleet.Province()).c_str(),
         ToString(board.Owner(YOR) == NOBODY ? FRANCE : ITALY).c_str(), army.Distance({BEL, MOS}),
         !board.UnitAt(BUR), AllCentres().Size());
  for (Location home : Homes(FRANCE) - BRE) printf("%s ", ToString(home).c_str());
  printf("|%s|%s", ToString(board.Parse("Mar s Par-Bur", FRANCE)).c_str(),
         board.Check(army.MoveTo(MOS)).empty() ? "legal" : "illegal");
  board = Position::Empty({1905, AUTUMN});
  board.Place(army);
  board.SetOwner(PAR, ITALY);
  board.Advance({});
  printf("|%s", ToString(board.Owner(PAR)).c_str());
}

extern "C" void IaMain() {
  Position now = Position::Now();
  if (Turn() == 0) describe(now);
  if (GetPhase().IsMovement()) catchUp(now);
  for (Unit unit : GetPhase().IsRetreat() ? now.Dislodged() : now.UnitsOf(MyPower())) {
    if (unit.power != MyPower() || GetPhase().IsWinter()) continue;
    std::vector<Order> orders = now.LegalOrders(unit);
    Order order = orders[Random(orders.size())];
    assert(now.Check(order).empty());
    Give(ToString(order));
  }
  if (now.BuildsDue(MyPower())) Give(now.LegalBuilds(MyPower())[0]);
}

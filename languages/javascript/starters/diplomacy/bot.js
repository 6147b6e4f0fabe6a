// A Diplomacy bot that sends each unit towards the nearest centre it does not own.
//
// It never supports or defends. Those are the first things to add.
import { diplomacy, random } from "stallmanite";

/** Called in every phase in which our power has something to order. */
export function play() {
  const me = diplomacy.power();
  const position = diplomacy.position();
  if (position.phase().isMovement()) {
    advance(me, position);
    return;
  }
  // In a retreat phase and in winter, any legal order will do for now.
  let choices = Object.values(diplomacy.legalOrders());
  if (position.phase().isWinter()) {
    // When we must remove units instead, the rules pick those farthest from home.
    choices = choices.slice(0, position.buildsDue(me));
  }
  for (const orders of choices) diplomacy.order(orders[random(orders.length)]);
}

/**
 * @param {string} me
 * @param {diplomacy.Position} position
 */
function advance(me, position) {
  const ours = position.centres(me);
  const wanted = diplomacy.CENTRES.filter((centre) => !ours.includes(centre));
  // Two of our units that move to one province only bounce.
  const taken = new Set(position.occupiedBy(me));
  for (const unit of position.unitsOf(me)) {
    const options = [];
    for (const to of unit.steps()) {
      const distance = diplomacy.distance(unit.kind, to, wanted);
      if (distance !== null && !taken.has(diplomacy.province(to))) {
        options.push({ distance, lot: random(100), to });
      }
    }
    // A centre changes hands only if we still stand in it after the autumn.
    if (options.length > 0 && !wanted.includes(unit.province())) {
      const [{ to }] = options.sort((a, b) => a.distance - b.distance || a.lot - b.lot);
      console.log(`${unit} heads for ${to}`);
      taken.add(diplomacy.province(to));
      diplomacy.order(`${unit} - ${to}`);
    } else {
      diplomacy.order(`${unit} H`);
    }
  }
}

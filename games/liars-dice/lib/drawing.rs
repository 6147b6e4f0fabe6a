//! The table from above. A spectator sees every die.

use stallmanite_sdk::json::{Game, Shape};

use super::{Bid, LiarsDice};

const CENTRE: [f64; 2] = [450., 300.];
const CHALK: &str = "#eef1f5";
const FADED: &str = "#a9c7b8";

/// The middle of each seat's tray, clockwise.
fn place(seat: usize, seats: usize) -> [f64; 2] {
    let corners = [[235., 95.], [665., 95.], [665., 505.], [235., 505.]];
    if seats == 2 { [CENTRE[0], corners[2 * seat][1]] } else { corners[seat] }
}

pub fn table(game: &LiarsDice) -> Vec<Shape> {
    let felt = Shape::rect(6., 6., 888., 588.).with("radius", 48).fill("#17503c");
    let mut shapes = vec![felt.stroke("#6b4a2c", 12.)];
    // Between rounds, the dice that were just shown say more than the new ones.
    let ended = game.last_round.as_ref().filter(|_| game.bids.is_empty());
    let (dice, bids) = ended.map_or((&game.dice, &game.bids), |round| (&round.dice, &round.bids));
    let face = bids.last().map(|bid| bid.face);
    for (seat, hand) in dice.iter().enumerate() {
        let [x, y] = place(seat, dice.len());
        let tray = Shape::rect(x - 190., y - 46., 380., 92.).with("radius", 20).fill("#0f382a");
        let width = if game.to_move() == [seat] { 7. } else { 2. };
        shapes.push(tray.stroke(format!("seat:{seat}"), width).id(format!("tray {seat}")));
        for (index, &value) in hand.iter().enumerate() {
            let at = [x + 60. * (index as f64 - (hand.len() - 1) as f64 / 2.), y];
            let counts = face.is_none_or(|face| game.counts_as(value, face));
            shapes.extend(die(at, 50., value, if counts { CHALK } else { "#6f8d80" }));
        }
        if hand.is_empty() {
            shapes.push(Shape::text(x, y, "✕", 40.).fill(format!("seat:{seat}")));
        }
        if ended.is_some_and(|round| round.loser == seat) {
            let y = if y < CENTRE[1] { y + 76. } else { y - 76. };
            shapes.push(Shape::text(x, y, "−1", 36.).fill(format!("seat:{seat}")));
        }
    }
    for (age, bid) in bids.iter().rev().take(4).enumerate() {
        shapes.extend(bid_card(bid, bids.len() - age, age));
    }
    if let Some((round, bid)) = ended.zip(bids.last()).filter(|(round, _)| round.caller.is_some()) {
        let found = game.showing(&round.dice, bid.face);
        let sign = if found < bid.count { '<' } else { '≥' };
        let verdict = Shape::text(700., CENTRE[1], format!("{found} {sign} {}", bid.count), 52.);
        shapes.push(verdict.fill(CHALK).tip(format!("{found} dice count as {}", bid.face)));
    }
    shapes
}

/// The newest is in the middle, and older ones slide to the left.
fn bid_card(bid: &Bid, number: usize, age: usize) -> Vec<Shape> {
    let (x, scale) = if age == 0 { (CENTRE[0], 1.) } else { (385. - 102. * age as f64, 0.42) };
    let (y, colour) = (CENTRE[1], format!("seat:{}", bid.seat));
    let card = Shape::rect(x - 110. * scale, y - 60. * scale, 220. * scale, 120. * scale);
    let card = card.with("radius", 20. * scale).fill("#0f382a").stroke(&colour, 5. * scale);
    let count = Shape::text(x - 46. * scale, y, format!("{}×", bid.count), 56. * scale);
    let mut shapes = vec![
        card.tip(format!("at least {} dice count as {}", bid.count, bid.face)),
        count.fill(if age == 0 { CHALK } else { FADED }),
    ];
    shapes.extend(die([x + 54. * scale, y], 76. * scale, bid.face, CHALK));
    let named = |(part, shape): (usize, Shape)| shape.id(format!("bid {number} {part}"));
    shapes.into_iter().enumerate().map(named).collect()
}

fn die([x, y]: [f64; 2], side: f64, value: u8, colour: &str) -> Vec<Shape> {
    // Pips come in opposite pairs, and an odd number has one in the middle.
    let pairs = [[1., 1.], [1., -1.], [1., 0.]].into_iter().take(usize::from(value / 2));
    let pips = pairs.flat_map(|[a, b]: [f64; 2]| [[a, b], [-a, -b]]);
    let pips = pips.chain((value % 2 == 1).then_some([0., 0.]));
    let pip = |[a, b]: [f64; 2]| {
        Shape::circle(x + a * side * 0.26, y + b * side * 0.26, side * 0.09).fill("#101418")
    };
    let body = Shape::rect(x - side / 2., y - side / 2., side, side).with("radius", side * 0.18);
    [body.fill(colour)].into_iter().chain(pips.map(pip)).collect()
}

//! A first bot: it walks to the nearest belt that points the wrong way, and reverses it.
//!
//! Packets come in at the bottom of your zone and score by leaving it on the right.
//! They are lost if they leave by the top or the left.

use stallmanite_sdk::conveyor::{self, Direction, Pos, Rgb};

stallmanite_sdk::bot!(play);

fn points_wrong(cell: Pos) -> bool {
    let direction = conveyor::belt(cell);
    direction == Some(Direction::Left) || (direction == Some(Direction::Top) && cell.y == 0)
}

fn moves_to(cell: Pos) -> u32 {
    conveyor::beam().distance(cell)
}

/// The belt to reverse next. Start improving here.
fn choose_belt() -> Option<Pos> {
    let size = conveyor::local_size();
    let zone = (0..size).flat_map(|y| (0..size).map(move |x| Pos::new(x, y)));
    zone.filter(|&cell| points_wrong(cell)).min_by_key(|&cell| moves_to(cell))
}

/// Called once a turn, to pick one action.
fn play() {
    let Some(target) = choose_belt() else { return };
    conveyor::mark(target, Rgb(255, 255, 255)); // Outlined in the viewer, for you alone.

    let beam = conveyor::beam();
    if beam.x < target.x {
        conveyor::move_beam(Direction::Right);
    } else if beam.x > target.x {
        conveyor::move_beam(Direction::Left);
    } else if beam.y < target.y {
        conveyor::move_beam(Direction::Bottom);
    } else if beam.y > target.y {
        conveyor::move_beam(Direction::Top);
    } else {
        conveyor::reverse();
    }
}

#[cfg(test)]
mod tests {
    use stallmanite_sdk::conveyor::Seat;
    use stallmanite_sdk::conveyor::testing::Game;

    #[test]
    fn beats_doing_nothing() {
        let playing = Game::new(1).play(|_| super::play());
        let idle = Game::new(1).play(|_| {});
        assert!(playing[Seat::Red] > idle[Seat::Red]);
    }
}

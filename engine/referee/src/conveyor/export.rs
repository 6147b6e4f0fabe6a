//! Conveyor's positions and actions as data.

use serde_json::{Map, Value, json};
use stallmanite_rules::conveyor::{Action, Direction, Packet, Pos, Seat, State};

fn name(direction: Direction) -> &'static str {
    ["right", "top", "left", "bottom"][direction as usize]
}

pub fn action(action: Action) -> &'static str {
    match action {
        Action::Move(direction) => name(direction),
        Action::Reverse => "reverse",
        _ => "pass",
    }
}

pub fn position(state: &State) -> Value {
    let (board, schedule) = (state.board(), state.schedule());
    let arrow = |x, y| {
        board
            .belt(Pos::new(x, y))
            .map_or('.', |belt| ['>', '^', '<', 'v'][belt.direction() as usize])
    };
    let row = |y| (0..board.terrain_size()).map(|x| arrow(x, y)).collect::<String>();
    let player = |seat: Seat| {
        let player = state.player(seat)?;
        let Pos { x, y } = board.frame(seat).to_global(player.beam);
        let fields = json!({"x": x, "y": y, "score": player.score, "delivered": player.delivered, "dropped": player.dropped});
        Some((seat.name().to_owned(), fields))
    };
    let packet = |packet: &Packet| {
        let Pos { x, y } = packet.pos();
        json!({"id": packet.id(), "x": x, "y": y, "direction": name(packet.direction()), "value": packet.value()})
    };
    json!({
        "round": schedule.round,
        "next_throw": schedule.next_throw,
        "players": Seat::ALL.into_iter().filter_map(player).collect::<Map<_, _>>(),
        "belts": (0..board.terrain_size()).map(row).collect::<Value>(),
        "packets": state.packets().iter().map(packet).collect::<Value>(),
    })
}

use serde::Deserialize;

stallmanite_sdk::json_bot!(play);

/// The fields of the view that this bot reads.
#[derive(Deserialize)]
struct View {
    columns: Vec<Vec<u8>>,
    open: Vec<usize>,
}

/// Plays as near the middle as it can. Start improving here.
fn play(view: View) -> usize {
    let middle = view.columns.len() / 2;
    view.open.into_iter().min_by_key(|x| x.abs_diff(middle)).expect("a column is open")
}

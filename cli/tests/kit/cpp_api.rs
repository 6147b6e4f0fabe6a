//! What `ia_user.h` promises beyond the reference games.

use serde_json::{Value, json};

use crate::folder::Folder;

/// The first seat's result and journal over two seconds.
fn play(code: &str, options: &str) -> Value {
    let folder = Folder::new();
    folder.write("a.cpp", format!("#include \"ia_user.h\"\n{code}"));
    folder.run(&format!("play --json --logs --seed 1 --set duration=2 {options}")).json()["seats"]
        [0]
    .take()
}

fn logs(seat: &Value) -> Vec<&str> {
    let logs = seat["journal"]["logs"].as_array().unwrap();
    logs.iter().map(|log| log["text"].as_str().unwrap()).collect()
}

#[test]
fn each_way_of_printing_reaches_that_turns_log() {
    for (include, print) in [
        ("", r#"printf("%d", Turn());"#),
        ("", "putchar('0' + Turn());"),
        ("", r#"fprintf(stderr, "%d", Turn());"#),
        ("#include <iostream>", "std::cout << Turn();"),
    ] {
        let code = format!("{include}\nvoid IaMain() {{ {print} if (Turn() == 3) abort(); }}");
        assert_eq!(
            logs(&play(&code, "a.cpp")),
            ["0", "1", "2", "3", "4", "5", "6", "7"],
            "{print}"
        );
    }
}

#[test]
fn the_sizes_are_the_contests_even_in_a_globals_constructor() {
    let code = r#"
        string row(LOCAL_SIZE, '-');
        int width = TERRAIN_SIZE;
        void IaMain() {
          vector corner = Loc2Glob(Vector(0, 0)), beam = PlayerPos();
          printf("%s %d %d %d %d,%d %d,%d %d", row.c_str(), width, MAX_ROUND, MAX_TIME,
                 corner.x, corner.y, beam.x, beam.y, Owner(Vector(12, 12)));
        }"#;
    let seat = play(code, "--set local_size=9 --set throw_intervals=3,2 - - a.cpp");
    assert_eq!(logs(&seat)[0], "--------- 22 2 2 20,20 4,4 2");
}

#[test]
fn a_recovered_array_is_a_copy_and_is_freed_after_its_turn() {
    let code = r#"
        #include <assert.h>
        int big[20000] = {7};
        void IaMain() {
          assert(!RecoverTab("never") && RecoverInt("never") == -1);
          SaveTab(string("big"), big, 20000);
          SaveTab("empty", big, 0);
          SaveInt("big", -2147483647 - 1);
          assert(RecoverTab("empty") && RecoverInt(string("big")) == -2147483647 - 1);
          int *first = RecoverTab("big");
          first[0] = 8;
          for (int i = 0; i < 5; i++) assert(RecoverTab("big")[0] == 7 && first[0] == 8);
        }"#;
    let seat = play(code, "a.cpp --set memory_mib=2");
    assert_eq!(seat["lost_turns"], 0, "{seat}");
}

#[test]
fn bad_calls_say_what_was_asked() {
    let code = r#"void IaMain() {
          if (Turn() == 0) Global_GetPacket(-2147483647 - 1);
          if (Turn() == 1) Score(UNCOLOR);
          if (Turn() == 2) Global_PlayerPos(4);
          if (Turn() == 3) Random(0);
          if (Turn() == 4) SaveInt(string(65, 'x'), 1);
          if (Turn() == 5) GetPacket(-1);
          if (Turn() == 6) ActionGlobalMove(NOTHING);
        }"#;
    let seat = play(code, "a.cpp");
    assert_eq!(seat["lost_reasons"], json!({"bad_call": 6}));
    let message = "Global_GetPacket(-2147483648) is out of range: Global_NumPacket() is 0";
    assert_eq!(seat["journal"]["losses"][0]["message"], message);
}

#[test]
fn marks_and_the_fuel_left() {
    let code = r#"void IaMain() {
          long long before = stallmanite::FuelLeft();
          stallmanite::Mark(Vector(0, 1), "here", 0xff0000);
          printf("%d %d", before > 90000 && before < 100000, stallmanite::FuelLeft() < before);
        }"#;
    let seat = play(code, "- a.cpp --set fuel=100000");
    let mark = json!({"x": 11, "y": 1, "colour": 0xff0000, "text": "here"});
    assert_eq!(seat["journal"]["logs"][0], json!({"turn": 0, "text": "1 1", "marks": [mark]}));
}

#[test]
fn an_empty_endless_loop_runs_out_of_fuel() {
    let seat = play("void IaMain() { if (Turn() == 1) while (true); }", "a.cpp");
    assert_eq!(seat["lost_reasons"], json!({"out_of_fuel": 1}));
}

//! The names that the editor completes.

use stallmanite_kit::sdk_names;

#[test]
fn each_language_has_its_calls_types_and_fields_and_nothing_private() {
    for (game, language, wanted, unwanted) in [
        (
            "conveyor",
            "python",
            "conveyor.move_beam .conveyor .save_int board.owner Direction.LEFT Packet.value .Pos",
            ".diplomacy",
        ),
        (
            "conveyor",
            "javascript",
            "conveyor.moveBeam .conveyor .saveInt board.owner Direction.LEFT Packet.value",
            ".diplomacy",
        ),
        (
            "conveyor",
            "cpp",
            ".ActionMove .BOTTOM .LOCAL_SIZE .RecoverTab packet.score stallmanite.Mark",
            ".refuse .inline",
        ),
        (
            "conveyor",
            "rust",
            "conveyor.move_beam .random global.owner Direction.Left Packet.value Pos.new .Pos",
            "conveyor.Packets conveyor.let",
        ),
        ("conveyor", "cpp", "State.Step State.GetPacket stallmanite.REVERSE", ".State"),
        (
            "conveyor",
            "c",
            ".ActionMove .FuelLeft .BankLeft packet.score",
            "State.Step stallmanite.Mark",
        ),
        ("diplomacy", "cpp", "stallmanite.Give Position.Advance Unit.MoveTo", ".ActionMove"),
        ("diplomacy", "python", "diplomacy.legal_orders diplomacy.order", ".conveyor"),
        ("diplomacy", "rust", "diplomacy.order Position.legal_orders Power.France", ".conveyor"),
    ] {
        let names = sdk_names(game, stallmanite_kit::Language::named(language).unwrap()).unwrap();
        let has = |path: &str| names.iter().any(|it| format!("{}.{}", it.owner, it.name) == path);
        assert_eq!(wanted.split(' ').find(|path| !has(path)), None, "{language}");
        assert_eq!(unwanted.split(' ').find(|path| has(path)), None, "{language}");
        let odd = names.iter().find(|it| !it.name.starts_with(char::is_alphabetic));
        assert_eq!(odd, None, "{language}");
    }
}

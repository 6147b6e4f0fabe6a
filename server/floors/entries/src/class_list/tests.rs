use serde_json::json;

use super::*;

fn parse(file: &[u8]) -> Result<Vec<Pupil>> {
    ClassList::read(file, &ImportOptions::default())?.pupils()
}

fn read(file: &[u8]) -> Vec<String> {
    let pupils = parse(file).unwrap_or_else(|e| panic!("{}: {e}", file.escape_ascii()));
    pupils.into_iter().map(|p| format!("{}={}", p.login.unwrap(), p.real_name.unwrap())).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_class() {
    let utf16 = "\u{feff}login\tname\r\njdoe\tDoe, J\r\nzoe\tZoé R\r\n".encode_utf16();
    let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 11] = [
        "ID;Full name\njdoe;Doe, J\nzoe;Zoé R\n".as_bytes(),
        "login,real name\njdoe,\"Doe, J\"\nzoe,Zoé R\n".as_bytes(),
        "jdoe,\"Doe, J\"\rZOE , Zoe\u{301} R".as_bytes(),
        b"Identifiant;Nom\r\njdoe;Doe, J\r\nzoe;Zo\xe9 R\r\n",
        "\u{feff}Class 2B, spring;;\n;;\nLogin;Name;\njdoe;Doe, J;\n\n;;\nzoe;Zoé R;\n".as_bytes(),
        "Class 2B;\njdoe;Doe, J\nzoe;Zoé R\n".as_bytes(),
        "Class\nlogin;name\njdoe;Doe, J\nlogin;name\nzoe;Zoé R\n".as_bytes(),
        "sep=;\nNom;Prénom;Classe;Login\nJ;Doe,;2B;jdoe\nR;Zoé;2B;zoe\n".as_bytes(),
        ";jdoe;Doe, J\n;zoe;Zoé R\n".as_bytes(),
        "# a remark\njdoe|Doe, J\nzoe|Zoé\u{a0}R\n\x1a".as_bytes(),
        &utf16,
    ];
    for file in files {
        assert_eq!(read(file), ["jdoe=Doe, J", "zoe=Zoé R"], "{}", file.escape_ascii());
    }
}

#[test]
fn a_login_that_resembles_a_title_is_a_pupil() {
    assert_eq!(read(b"user1,A\nuser,B\n"), ["user1=A", "user=B"]);
}

#[test]
fn a_bad_row_is_named() {
    let cases: [(&[u8], &str); 10] = [
        (b"Pupils,\njdoe,A\n", "row 1: this could be a title or a login"),
        (b"login,name\r\n\r\n\r\n9lives,X\r\n", "row 4: the login \"9lives\" must be"),
        (b"9lives,X\njdoe,Y\n", "row 1: the login \"9lives\""),
        (b"jdoe,A\nJDoe,B\n", "row 2: the login \"jdoe\" is also in row 1"),
        (b"jdoe,A\n,B\n", "row 2: the login is missing"),
        (b"jdoe,Doe, J\n", "row 1: it has 3 cells"),
        (b"jdoe,\"A\nzoe,B\n", "row 1: the real name must be one line"),
        (b"jdoe,A\nadmin,B\n", "row 2: the login \"admin\" is reserved"),
        (b"login,name\n", "lists no one"),
        (b"PK\x03\x04", "is not an .xlsx workbook"),
    ];
    for (file, expected) in cases {
        let message = parse(file).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

/// Each pupil as `login|name|address|number|team`.
fn whole(file: &[u8], options: serde_json::Value) -> Result<Vec<String>> {
    let pupils = ClassList::read(file, &serde_json::from_value(options).unwrap())?.pupils()?;
    let line = |p: Pupil| [p.login, p.real_name, p.email, p.student_id, p.team];
    Ok(pupils.into_iter().map(|p| line(p).map(Option::unwrap_or_default).join("|")).collect())
}

#[test]
fn platforms_exports_are_read_without_help() {
    for (file, expected) in [
        (
            "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n\
             #007,#jdoe,Doe,J,J.Doe@example.edu,#\n",
            "jdoe|J Doe|j.doe@example.edu|007|",
        ),
        (
            "Student,ID,SIS User ID,SIS Login ID,Quiz\n,,,,Manual Posting\n  Points Possible,,,,10\n\
             \"Doe, J\",5,007,jd@example.edu,\n\"Student, Test\",6,,0f3a0f3a0f3a0f3a0f3a0f3a0f3a0f3a0f3a0f3a,\n",
            "|Doe, J|jd@example.edu|007|",
        ),
        (
            "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n\
             J Doe,5,007,jdoe,AI 101,Pair 1,9,\n",
            "jdoe|J Doe||007|Pair 1",
        ),
        (
            "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section\n  Points Possible,,,,,\n\
             Doe,J,5,007,21904567,AI\nStudent,Test,6,,5f1c2a9be07d4c3b8a6e5f1c2a9be07d4c3b8a6e,AI\n",
            "21904567|J Doe||007|",
        ),
        ("Section,SIS Login ID,Student\n,,  Points Possible\nAI,jdoe,J Doe\n", "jdoe|J Doe|||"),
        ("SIS Login ID,Section\njdoe,AI 101\n", "jdoe||||"),
        ("Etunimi;Sähköposti\nJ;jd@example.edu\n", "||jd@example.edu||"),
        ("jd@example.edu,J Doe\n", "|J Doe|jd@example.edu||"),
        ("jdoe,jd@example.edu\n", "jdoe||jd@example.edu||"),
        ("Student ID,Name\ns007,J Doe\n", "s007|J Doe||s007|"),
    ] {
        assert_eq!(whole(file.as_bytes(), json!({})).unwrap(), [expected], "{file}");
    }
}

#[test]
fn of_several_groups_the_teacher_chooses_which_are_teams() {
    let file =
        b"Username,Groups\naa,\"Lab A, Pair 1\"\nbb,\"Lab B, Pair 1\"\ncc,Lab B\ndd,No groups\n";
    let with =
        |groups: &str| whole(file, json!({"team_groups": groups})).map_err(|it| it.to_string());
    assert!(with("").unwrap_err().contains("row 2: the column \"Groups\" holds several groups"));
    assert!(with("Pair,Lab A").unwrap_err().contains("row 2"));
    assert!(with("Pairs").unwrap_err().contains("no group \"pairs\""));
    assert_eq!(with("pair").unwrap(), ["aa||||Pair 1", "bb||||Pair 1", "cc||||", "dd||||"]);
    let list = ClassList::read(file, &ImportOptions::default()).unwrap();
    assert_eq!(list.columns()[1].groups, ["Lab", "Pair"]);
    assert_eq!(whole(b"login,team\naa,\"Doe, Roe\"\n", json!({})).unwrap(), ["aa||||Doe, Roe"]);
}

#[test]
fn a_header_never_becomes_an_account() {
    for file in
        ["Nom;Prénom\nBrun;Elise", "Prénom;Nom\nLuc;Vert", "Name\nAda", "Nom;Classe\nVert;B"]
    {
        let message = parse(file.as_bytes()).unwrap_err().to_string();
        assert!(message.contains("no column of logins or e-mail"), "{file}: {message}");
    }
}

#[test]
fn given_roles_beat_suggested_ones() {
    let file = b"Kennung,Login,Wer,Paar\njdoe,other,J Doe,P1\n";
    let roles = json!({"login": "kennung", "name": "3", "team": "Paar"});
    assert_eq!(whole(file, roles).unwrap(), ["jdoe|J Doe|||P1"]);
    assert_eq!(whole(file, json!({"ignore": "Wer"})).unwrap(), ["other||||"]);
    assert_eq!(whole(file, json!({"email": "Post"})).unwrap_err().field(), Some("email"));
    assert_eq!(whole(b"aa,bb\njdoe,J\n", json!({"header": true, "login": "1"})).unwrap().len(), 1);
}

fn workbook(rows: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |to, target| {
        format!(
            r#"<Relationships><Relationship Id="s" Type="{kind}/{to}" Target="{target}"/></Relationships>"#
        )
    };
    let sheets = r#"<sheets><sheet name="Class" sheetId="1" r:id="s"/></sheets>"#;
    for (path, xml) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{kind}">{sheets}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/worksheets/sheet1.xml",
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ] {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_keeps_its_numbers_whole_and_a_far_cell_costs_nothing() {
    let text = |at, text| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = format!(
        r#"<row r="2">{}{}</row><row r="3">{}<c r="C3"><v>20240001</v></c></row>
           <row r="1048576">{}</row>"#,
        text("B2", "Username"),
        text("C2", "Student ID"),
        text("B3", "jdoe"),
        text("XFD1048576", "stray"),
    );
    assert_eq!(whole(&workbook(&rows), json!({})).unwrap(), ["jdoe|||20240001|"]);
}

#[test]
fn scrambled_lists_are_read_or_refused_and_never_make_an_account_of_a_title() {
    let pieces =
        ["login", "Nom", "email", "jdoe", "a@b.fr", "#", "\"", ",", ",", ";", "\n", "\n", "é"];
    let mut lot = stallmanite_referee::Stream::new(1, "class lists");
    for _ in 0..3000 {
        let mut pick = |_| pieces[lot.below(pieces.len() as u32) as usize];
        let file: String = (0..12).map(&mut pick).collect();
        let Ok(list) = ClassList::read(file.as_bytes(), &ImportOptions::default()) else {
            continue;
        };
        list.columns();
        let header = list.layout.header.map(|header| list.rows[header].number);
        assert!(
            list.pupils().into_iter().flatten().all(|pupil| Some(pupil.row) > header),
            "{file}"
        );
    }
}

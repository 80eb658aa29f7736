//! One encoding for a whole file.

use dataset::Error;
use encoding_rs::{MACINTOSH, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::{levels, load, load_with, table};

#[test]
fn one_western_character_is_enough() {
    for name in ["µg", "µm²", "Größe", "T°C", "€", "âge", "‰", "Å"] {
        let text = format!("{name},b\n1.5,2\n");
        assert!(table(WINDOWS_1252.encode(&text).0).names().eq([name, "b"]));
    }
}

#[test]
fn a_code_page_needs_no_flag_however_late_it_shows() {
    for (encoding, [a, b]) in [
        (WINDOWS_1252, ["Genève", "Zürich"]),
        (WINDOWS_1251, ["Ні", "Так, звичайно"]),
        (SHIFT_JIS, ["ひがし", "東京都の表"]),
    ] {
        let late = format!("\"{a}\",1\n\"{b}\",2\n").repeat(20);
        let text = format!("town,x\n{}{late}", "Bern,0.5\n".repeat(300_000));
        assert_eq!(levels(load(encoding.encode(&text).0)), ["Bern", a, b]);
    }
}

#[test]
fn a_line_in_another_encoding_is_named_wherever_it_is() {
    let lines: [&[u8]; 2] = ["Zürich,1.5\n".as_bytes(), b"Z\xfcrich,1.5\n"];
    for [usual, stray] in [lines, [lines[1], lines[0]]] {
        for above in [0, 3, 200_000] {
            let bytes = [b"town,x\n", &*usual.repeat(above), stray, &usual.repeat(9)].concat();
            match load(bytes).unwrap_err() {
                Error::Line { line, problem } => {
                    assert!(
                        line == above + 2 && problem.contains("--encoding"),
                        "{line}: {problem}"
                    );
                }
                other => panic!("{other}"),
            }
        }
    }
}

#[test]
fn an_encoding_can_be_named() {
    let text = "town\nZürich\nZürich\n";
    let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(
        load(&unmarked)
            .unwrap_err()
            .to_string()
            .contains("--encoding")
    );
    for (name, bytes) in [
        ("macintosh", MACINTOSH.encode(text).0),
        ("Latin-1", WINDOWS_1252.encode(text).0),
        ("utf-16le", unmarked.into()),
    ] {
        let loaded = load_with(bytes, |o| o.encoding = Some(name.into()));
        assert_eq!(levels(loaded), ["Zürich"]);
    }
}

use super::*;
use serde_json::{Value, json};

/// The names of the columns and then the rows, or the line of the error and its message.
fn read(text: &str) -> Result<Value, (u32, String)> {
    let placed = |error: TableError| (error.line, error.message);
    let table = Table::read(text).map_err(placed)?;
    let header = Header::of(&table).map_err(placed)?;
    let cells = |row: Row| {
        let cell = |at| row.number(at).map_or(json!(row.cell(at)), Value::from);
        (0..row.cells.len()).map(cell).collect::<Value>()
    };
    let rows = table.rows().skip(header.rows).map(cells);
    Ok([json!(header.names)].into_iter().chain(rows).collect())
}

#[test]
fn any_separator_and_decimal_mark_give_the_same_table() {
    let want = json!([["name", "x"], ["a, b; c", 1.5], ["d|e", -35000.0]]);
    for text in [
        "name,x\n\"a, b; c\",1.5\nd|e,-35000\n",
        "name, x\n \"a, b; c\", \"1.5\"\nd|e, \"-35,000\"",
        "name;x\n\"a, b; c\";1,5\n;;\nd|e;-35.000;",
        "sep=;\nname;x\n\"a, b; c\";1,5\nd|e;−35\u{a0}000",
        "name,x\n\"a, b; c\",\"1,5\"\nd|e,-35.000",
        "name\tx\r\n\r\na, b; c\t１.５\r\nd|e\t-35'000.00\r\n",
        "name   x\n\"a, b; c\" 1.5\n  \"d|e\"  -35000",
        "```csv\nname,x\n\"a, b; c\",1.5\nd|e,-3.5e4\n```\n",
    ] {
        assert_eq!(read(text), Ok(want.clone()), "{text}");
    }
}

#[test]
fn marks_inside_cells_are_not_taken_for_the_separator() {
    for (text, row) in [
        ("name,tags\na,x;y\nb,z;w", json!(["a", "x;y"])),
        ("Log, day 2\n1,5;2,5\n3,5;4,5", json!([1.5, 2.5])),
        ("1,5 2,5\n3,5 4", json!([1.5, 2.5])),
        ("1, 5, 2\n3, 5, 4", json!([1.0, 5.0, 2.0])),
        ("who,says\na,\"one\ntwo\nthree\nfour\"", json!(["a", "one\ntwo\nthree\nfour"])),
        ("x\n1,5\n2,5", json!([1.5])),
        ("who\nAnn Lee\nBo", json!(["Ann Lee"])),
    ] {
        assert_eq!(read(text).unwrap()[1], row, "{text}");
    }
}

#[test]
fn the_other_cells_say_whether_a_mark_starts_a_fraction() {
    // The cell that tells is far past the rows that the separator is chosen by.
    let filler = "1;2\n".repeat(30_000);
    for (cell, other, want) in [
        ("35.000", "2,5", json!(35000.0)),
        ("35.000", "0,125", json!(35000.0)),
        ("35.000", "1.200.000", json!(35000.0)),
        ("35.000", "2.5", json!(35.0)),
        ("35.000", "1.5e3", json!(35.0)),
        ("35,000", "1,234.5", json!(35000.0)),
        ("35,000", "1 234,567", json!(35.0)),
        ("35,000", "7", json!(35.0)),
        ("35.000", "1,200", json!(35.0)),
        ("35.000", "31.01.2024", json!(35.0)),
        ("2,5", "2.5", json!(2.5)),
        ("255,128,100", "2,5", json!("255,128,100")),
    ] {
        let table = read(&format!("a;b\n{cell};1\n{filler}1;{other}")).unwrap();
        assert_eq!(table[1][0], want, "{cell} beside {other}");
    }
    assert_eq!(read("Format;1.0\na;b;c\n1,250;2,5;3").unwrap()[1][0], 1.25);
}

#[test]
fn the_names_are_found_in_a_header_of_several_rows() {
    let want = json!([["name", "hp", "speed"], ["Orc", 3.0, 2.5], ["Bat", 1.0, 9.0]]);
    for header in [
        "Monsters,,\n,,\nname,hp,speed",
        "Exported,2024-01-02\nRows,2\n\nname,hp,speed",
        "Who,Stats,\nname,hp,speed",
        ",Stats,\nname,hp,speed",
        "Who,Stats,Stats\nname,hp,speed",
        "name,Stats,\n,hp,speed",
        "name,hp,speed\n,points,m/s",
        "name,hp,speed\n(text),(points),(m/s)",
        "name,hp,speed\n,-,-",
        "Who,Stats,\nname,hp,speed\n-,-,m/s",
    ] {
        assert_eq!(read(&format!("{header}\nOrc,3,2.5\nBat,1,9")), Ok(want.clone()), "{header}");
    }
    for above in ["Who,,Looks\n", "Exported,today\n\n", "Who,Who,Looks\n"] {
        let table = read(&format!("{above}name,kind,hue\nOrc,foe,green\nBat,foe,black")).unwrap();
        assert_eq!(table[0], json!(["name", "kind", "hue"]), "{above}");
    }
}

#[test]
fn a_first_row_of_data_is_not_taken_for_more_of_the_header() {
    for (text, first) in [
        ("key,value\ntitle,Hello\nspeed,3\nlives,5", "title"),
        (",value\ntitle,Hello\nspeed,3\nlives,5", "title"),
        ("name,hp,speed\nGhost,n/a,?\nOrc,3,2", "Ghost"),
        ("name,hp,speed\nGhost,TBD,TBD\nOrc,3,2", "Ghost"),
        ("x,y\nnan,nan\n1,2", "nan"),
        ("name,lines\nAnn,hello,bye\nBo,hi,ciao", "Ann"),
        ("name,2020,2021\nAnn,1,2", "Ann"),
        ("x\nmany\n3", "many"),
    ] {
        assert_eq!(read(text).unwrap()[1][0], first, "{text}");
    }
}

#[test]
fn what_could_be_read_in_two_ways_is_refused_with_its_line() {
    for (text, line, cause) in [
        ("a;b\n2,5;1\n0.5;1\n35.000;1", 4, "line 3 has '0.5' and line 2 has '2,5'"),
        ("Who,Life,Motion\nname,hp,speed\nOrc,3,2", 2, "second header"),
        ("Start,,End,\nx,y,x,y\n1,2,3,4", 2, "two columns are called 'x'"),
        ("a,b\nc,\"d\ne,f\n", 2, "never closed"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.0 == line && error.1.contains(cause), "{text}: {error:?}");
    }
}

#[test]
fn rows_know_their_lines_past_blank_ones_and_cells_of_several() {
    let table = Table::read("\n\na,\"two\nlines\"\r\n\r\nb,c\nd,e").unwrap();
    let rows: Vec<Row> = table.rows().collect();
    assert_eq!(rows.iter().map(|row| row.line).collect::<Vec<_>>(), [3, 6, 7]);
    assert_eq!((rows[0].cell(1), rows[1].text), ("two\nlines", "b,c"));
}

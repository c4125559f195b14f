//! Recordings that are cut, corrupted or made to do harm.

use super::*;
use crate::replay::format::{Item, Reason};
use ciborium::Value;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;

const STEPS: u64 = 330;

/// The same bytes in every run, so that the seeded cases are the same too. A recorder would end
/// the parts of the log by the clock.
static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (setup, events) = (lean_hop(), eventful());
    let mut game = Game::new(setup.clone()).unwrap();
    let mut writer = writer::Writer::begin(Vec::new(), Some(&setup)).unwrap();
    for step in 0..STEPS {
        if step.is_multiple_of(300) {
            writer.snapshot(Reason::Check, &game.snapshot()).unwrap();
        }
        for (_, event) in events.iter().filter(|(at, _)| *at == step) {
            game.apply(event);
            writer.event(event).unwrap();
        }
        game.tick();
        writer.item(Item::Tick(difference::motion_digest(&game)));
    }
    writer.snapshot(Reason::Check, &game.snapshot()).unwrap();
    writer.item(Item::End);
    writer.flush().unwrap();
    std::mem::take(writer.sink())
});

fn refusal(file: &[u8]) -> String {
    play(file, None).err().expect("a refusal").to_string()
}

/// What opened of `file` must be the recording's own beginning.
fn assert_plays_truly(file: &[u8]) {
    if let Ok(recording) = parse(file) {
        assert!(recording.warning().is_some());
        assert!(parse(&FILE).unwrap().digests.starts_with(&recording.digests));
        assert!(play(file, None).unwrap().1.agree());
    }
}

/// Every number, flag, text and list in `value`, by the way to it.
fn places(value: &Value, here: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    found.push(here.clone());
    let inner: Vec<&Value> = match value {
        Value::Array(items) => items.iter().collect(),
        Value::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    };
    for (index, value) in inner.into_iter().enumerate() {
        here.push(index);
        places(value, here, found);
        here.pop();
    }
}

/// Spoils one place of `value` and keeps its type, so that it gets past the decoder.
fn spoil(value: &mut Value, place: &[usize], choice: Index) {
    match (value, place) {
        (Value::Array(items), [index, rest @ ..]) => spoil(&mut items[*index], rest, choice),
        (Value::Map(entries), [index, rest @ ..]) => spoil(&mut entries[*index].1, rest, choice),
        (Value::Array(items), []) if choice.index(2) == 0 => items.extend(items.clone()),
        (Value::Array(items), []) => drop(items.pop()),
        (Value::Map(entries), []) => drop(entries.pop()),
        (Value::Integer(number), []) => {
            *number = (*choice.get(&[0, 1, 2, 7, 255, u32::MAX.into(), u64::MAX])).into();
        }
        (Value::Float(number), []) => {
            *number = *choice.get(&[0.0, -1.0, 1e-300, 1e9, 1e300, f64::INFINITY, f64::NAN]);
        }
        (Value::Text(text), []) => *text = (*choice.get(&["", "é/..", BREEZE])).to_owned(),
        (Value::Bool(on), []) => *on = !*on,
        (value, _) => *value = Value::Null,
    }
}

/// A recording that loads `snapshot` and runs a few ticks.
fn forge(snapshot: &Value) -> Vec<u8> {
    let bytes = format::encode(snapshot).unwrap();
    let pieces: Vec<_> =
        pieces::cut(&bytes).map(|piece| parts::pack(parts::PIECE, piece)).collect();
    let document = (0..pieces.len() as u32).collect();
    let mut items = vec![Item::Snapshot { reason: Reason::Load, hash: 0, document }];
    items.extend((0..3).map(Item::Tick));
    [parts::header(), pieces.concat(), log(&items)].concat()
}

fn log(items: &[Item]) -> Vec<u8> {
    parts::pack(parts::LOG, &format::encode(&items).unwrap())
}

/// The state after every edit but the restart, as plain CBOR, and all the places in it.
static SNAPSHOT: LazyLock<(Value, Vec<Vec<usize>>)> = LazyLock::new(|| {
    let recording = parse(&FILE).unwrap();
    let snapshot = recording.event_log.state_before(300).unwrap().1.snapshot().unwrap();
    let value = Value::serialized(&format::Snapshot::from(&*snapshot)).unwrap();
    let mut found = Vec::new();
    places(&value, &mut Vec::new(), &mut found);
    (value, found)
});

fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let rng_seed = RngSeed::Fixed(6);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_cut_file_opens_up_to_its_last_whole_part(at: Index) {
        assert_plays_truly(&FILE[..at.index(FILE.len())]);
    }

    #[test]
    fn no_changed_byte_goes_unnoticed(at: Index, flips in 1..=u8::MAX) {
        let mut file = FILE.clone();
        *at.get_mut(&mut file) ^= flips;
        prop_assert!(parse(&file).is_err() || matches!(parse(&file).unwrap().ending, Ending::Damaged(_)));
        assert_plays_truly(&file);
    }

    #[test]
    fn corruption_under_good_checksums_neither_panics_nor_hangs(part: Index, at: Index, byte: u8) {
        let mut left = part.index(parts::split(&FILE).0.len());
        let file = repack(&FILE, |_, content| {
            if left == 0 {
                *at.get_mut(content) = byte;
            }
            left = left.wrapping_sub(1);
        });
        if let Err(error) = play(&file, None) {
            prop_assert!(error.to_string().starts_with("game.carom: "), "{error}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_forged_snapshot_is_refused_or_played(place: Index, choice: Index) {
        let (mut snapshot, places) = (SNAPSHOT.0.clone(), &SNAPSHOT.1);
        spoil(&mut snapshot, place.get::<Vec<usize>>(places), choice);
        match play(&forge(&snapshot), None) {
            Ok((mut game, _)) => {
                game.draw(Default::default());
                game.apply(&Event::Restart { scene: None });
                game.tick();
            }
            Err(error) => prop_assert!(error.to_string().starts_with("game.carom: "), "{error}"),
        }
    }
}

#[test]
fn a_cut_loses_only_the_part_that_it_falls_in() {
    let (parts, _) = parts::split(&FILE);
    let steps = |end: usize| parse(&FILE[..end]).map_or(0, |recording| recording.steps());
    let reached: Vec<u64> = parts.iter().map(|part| steps(part.packed.end)).collect();
    assert!(reached.is_sorted() && reached.contains(&300) && reached.ends_with(&[STEPS]));
    for (part, before) in parts[1..].iter().zip(reached) {
        assert_eq!(steps(part.packed.end - 1), before);
    }
}

#[test]
fn a_snapshot_with_fields_from_another_release_opens() {
    let mut snapshot = SNAPSHOT.0.clone();
    let fields = snapshot.as_map_mut().unwrap();
    fields.reverse();
    fields.push(("since_removed".into(), Value::Array(vec![1.5.into()])));
    let hash = |snapshot| play(&forge(snapshot), None).unwrap().0.hash();
    assert_eq!(hash(&snapshot), hash(&SNAPSHOT.0));
}

#[test]
fn each_sort_of_wrong_file_is_told_apart() {
    let mut newer = FILE[..12].to_vec();
    newer[8] += 1;
    newer.extend(crc32fast::hash(&newer).to_le_bytes());
    assert!(refusal(&newer).contains("newer release"));
    assert!(refusal(b"").contains("empty"));
    assert!(refusal(b"return {}").contains("not a Carom recording"));
    assert!(refusal(&FILE[..100]).contains("cut short"));
    assert!(refusal(&[&FILE[..100], &[0; 100_000]].concat()).contains("damaged at byte 16"));
    let ahead = [FILE.clone(), log(&[Item::Rewind(u64::MAX)])].concat();
    assert!(refusal(&ahead).contains("future"));
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &*FILE).unwrap();
    file.as_file().set_len(1 << 40).unwrap();
    let error = Recording::open(file.path()).err().unwrap();
    assert!(error.to_string().contains("limit of 1024 MiB"), "{error}");
}

#[test]
fn a_small_file_cannot_unpack_without_limit() {
    // A console line that claims to be endless, spelt by one piece used again and again.
    let start = [b"\xa1\x67Console\x7b".as_slice(), &u64::MAX.to_be_bytes()].concat();
    let pieces = [start, vec![b' '; pieces::LONGEST_PIECE], vec![0; pieces::LONGEST_PIECE + 1]];
    let pieces = pieces.map(|piece| parts::pack(parts::PIECE, &piece)).concat();
    let bomb =
        |document| [parts::header(), pieces.clone(), log(&[Item::Reload(document)])].concat();
    let endless = [0].into_iter().chain([1; 100_000]).collect();
    assert!(refusal(&bomb(endless)).contains("limit of 256 MiB"));
    assert!(refusal(&bomb(vec![2])).contains("wrong size"));
    assert!(refusal(&bomb(vec![3])).contains("missing"));
}

#[test]
fn recorded_scripts_stay_in_the_sandbox() {
    let folder = tempfile::tempdir().unwrap();
    let loot = folder.path().join("loot");
    let line = format::Event::Console(format!("io.open({loot:?}, 'w')"));
    let spin = format::Event::Console("while true do end".into());
    let file = [FILE.clone(), log(&[Item::Event(line), Item::Event(spin)])].concat();
    let notes = play(&file, None).unwrap().0.take_notes();
    let refused = notes.iter().filter(|note| matches!(note, crate::message::Note::Console(Err(_))));
    assert_eq!((refused.count(), loot.exists()), (2, false));
}

#[test]
fn a_log_of_many_edits_and_rewinds_is_read_in_linear_time() {
    // Each rewind would otherwise walk all the edits: ten thousand million steps in all.
    let edits = (0..100_000).map(|_| Item::Event(format::Event::Restart { scene: None }));
    let items: Vec<Item> = edits.chain((0..100_000).map(|_| Item::Rewind(STEPS))).collect();
    let recording = parse(&[FILE.clone(), log(&items)].concat()).unwrap();
    assert!(recording.event_log.edits(STEPS).count() > 100_000);
}

//! Text from the bytes of a file.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The text of a file in UTF-8, in UTF-16 with a byte order mark, or in a Windows code page. Every
/// line ends in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // It is slow, and a line of ASCII tells it nothing.
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    // As if from a western domain: a few accents, which fit many code pages, are then Windows-1252.
    let guess = detector.guess(Some(b"uk"), Utf8Detection::Allow);
    let (text, encoding, is_malformed) = guess.decode(bytes);
    // Zeros inside text are UTF-16 with no mark, UTF-32, or no text at all.
    if text.trim_end_matches('\0').contains('\0') {
        return Err("this is not text in an encoding that is known; save it as UTF-8".to_owned());
    }
    if is_malformed {
        return Err(format!("this is not valid {}; save it as UTF-8", encoding.name()));
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let text = "-- café\nreturn {}\n";
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [
            marked.clone().into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.chars().map(|c| c as u8).collect(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Ok(text));
        }
    }

    #[test]
    fn any_one_letter_or_sign_of_windows_1252_is_read_as_that() {
        for letter in (0xa0..=0xff_u8).map(char::from) {
            for text in [format!("-- {letter}\n"), format!("name = \"Pi{letter}ta\"\n")] {
                let bytes: Vec<u8> = text.chars().map(|c| c as u8).collect();
                assert_eq!(decode(&bytes), Ok(text));
            }
        }
        assert_eq!(decode(b"\x93five\x94 \x96 5 \x80").as_deref(), Ok("“five” – 5 €"));
    }

    #[test]
    fn a_cyrillic_code_page_is_not_taken_for_a_western_one() {
        let text = "-- Сила тяжести действует на все тела\n";
        assert_eq!(decode(&encoding_rs::WINDOWS_1251.encode(text).0).as_deref(), Ok(text));
    }

    #[test]
    fn the_end_of_a_long_file_counts_as_much_as_its_start() {
        let western = format!("-- 20°{}\n", " ".repeat(1000));
        let text = western.repeat(20) + &"-- Сила тяжести действует на все тела\n".repeat(20);
        assert!(decode(&encoding_rs::WINDOWS_1251.encode(&text).0) == Ok(text));
    }

    #[test]
    fn what_cannot_be_read_surely_is_refused() {
        let utf32: Vec<u8> =
            "\u{feff}a = 1".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
        for bytes in [
            utf16("a = 1", u16::to_le_bytes),
            utf16("a = 1", u16::to_be_bytes),
            utf32,
            b"\xef\xbb\xbfcaf\xe9".to_vec(),
        ] {
            assert!(decode(&bytes).unwrap_err().ends_with("save it as UTF-8"), "{bytes:?}");
        }
    }
}

//! Reads as much of a Java class file as finding the main class takes (JVM specification, chapter 4).

use crate::model::DataFile;

const STATIC: usize = 0x0008;
const PRIVATE: usize = 0x0002;
const JAVA_21: usize = 65;
const JAVA_25: usize = 69;
/// The minor version of a class that needs `--enable-preview`.
const PREVIEW: usize = 0xffff;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Class {
    /// With `/` between its packages.
    pub name: String,
    pub has_main: bool,
    pub needs_preview: bool,
    /// Every name, signature and string that it holds.
    pub texts: Vec<String>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The flags, name and type of each field or method.
    fn members(&mut self) -> Option<Vec<[usize; 3]>> {
        let member = |reader: &mut Self| {
            let member = [reader.number(2)?, reader.number(2)?, reader.number(2)?];
            for _ in 0..reader.number(2)? {
                reader.take(2)?;
                let length = reader.number(4)?;
                reader.take(length)?;
            }
            Some(member)
        };
        (0..self.number(2)?).map(|_| member(self)).collect()
    }
}

pub fn parse_all(files: &[DataFile]) -> Vec<Class> {
    files.iter().filter(|file| file.name.ends_with(".class")).filter_map(|file| parse(&file.bytes)).collect()
}

pub fn parse(bytes: &[u8]) -> Option<Class> {
    let mut reader = Reader(bytes.strip_prefix(b"\xca\xfe\xba\xbe")?);
    let (is_preview, version, count) = (reader.number(2)? == PREVIEW, reader.number(2)?, reader.number(2)?);
    let (mut texts, mut class_names) = (vec![String::new(); count], vec![0; count]);
    let mut index = 1;
    while index < count {
        match reader.number(1)? {
            1 => {
                let length = reader.number(2)?;
                texts[index] = String::from_utf8_lossy(reader.take(length)?).into_owned();
            }
            7 => class_names[index] = reader.number(2)?,
            // A long or a double fills two places.
            5 | 6 => index += reader.take(8).map(|_| 1)?,
            8 | 16 | 19 | 20 => _ = reader.take(2)?,
            15 => _ = reader.take(3)?,
            _ => _ = reader.take(4)?,
        }
        index += 1;
    }
    reader.take(2)?;
    let name = texts.get(*class_names.get(reader.number(2)?)?)?.clone();
    reader.take(2)?;
    let interfaces = reader.number(2)?;
    reader.take(interfaces * 2)?;
    reader.members()?;
    let text = |index: usize| texts.get(index).map_or("", String::as_str);
    let is_main = |&[flags, name, signature]: &[usize; 3]| match (text(name), text(signature)) {
        ("main", "([Ljava/lang/String;)V") if flags & STATIC != 0 => Some(true),
        ("main", "([Ljava/lang/String;)V" | "()V") if flags & PRIVATE == 0 => Some(false),
        _ => None,
    };
    let is_classic = reader.members()?.iter().filter_map(is_main).max();
    // From JDK 21 on, `main` need not be static or take the arguments, but until 25 that is a preview.
    let has_main = is_classic.is_some_and(|is_classic| is_classic || version >= JAVA_21);
    let needs_preview = is_preview || has_main && is_classic == Some(false) && version < JAVA_25;
    Some(Class { name, has_main, needs_preview, texts })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    const CLASSIC: &str = "([Ljava/lang/String;)V";

    fn class_with_main(flags: u8, signature: &str) -> Vec<u8> {
        let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
        let pool = [vec![7, 0, 2], text("game/Play"), vec![5; 9], text("main"), text(signature)].concat();
        let rest = [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, flags, 0, 5, 0, 6, 0, 0];
        [b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x07", &pool[..], &rest].concat()
    }

    #[test]
    fn main_must_be_static_and_take_the_arguments() {
        let parse = |flags, signature| super::parse(&class_with_main(flags, signature)).unwrap();
        assert_eq!(parse(9, CLASSIC).name, "game/Play");
        assert!(parse(9, CLASSIC).has_main);
        assert!(!parse(1, CLASSIC).has_main);
        assert!(!parse(9, "(I)V").has_main);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn damage_causes_no_panic_and_a_short_file_is_refused(place in 0..80usize, byte: u8) {
            let mut bytes = class_with_main(9, CLASSIC);
            prop_assert_eq!(super::parse(&bytes[..place]), None);
            bytes[place] = byte;
            super::parse(&bytes);
        }
    }
}

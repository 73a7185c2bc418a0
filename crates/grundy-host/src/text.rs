//! Text files.

use std::fs::File;
use std::io::{self, Read};

const LARGEST_FILE: u64 = 256 << 20;

/// The text of a whole file, or of standard input for `-`.
pub fn read_file(path: &str) -> io::Result<String> {
    let input: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    input.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(io::Error::other("a file may be at most 256 MiB long"));
    }
    Ok(decode(bytes))
}

/// Bytes as text: in the encoding that a byte order mark names, or else UTF-8, or else that of Western Windows.
pub fn decode(bytes: Vec<u8>) -> String {
    let encoding = if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    encoding.decode(&bytes).0.into()
}

//! Cuts a stream into lines, whatever its line ends and byte-order mark, without holding all of it.

use std::io::{ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{ReadError, malformed};

const CHUNK: usize = 1 << 16;
/// Above the largest board written on one line, and low enough to stop an endless stream.
const LONGEST_LINE: usize = 1 << 27;

/// Calls `take` with each line's number and bytes.
pub(super) fn for_each_line(
    source: impl Read,
    mut take: impl FnMut(usize, &[u8]) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let mut source =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let mut buffer = vec![0; CHUNK];
    let mut unfinished = Vec::new();
    let mut number = 1;
    let mut after_return = false;
    loop {
        let mut chunk = match source.read(&mut buffer) {
            Ok(0) => return take(number, &unfinished),
            Ok(count) => &buffer[..count],
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(error.into()),
        };
        while let Some(end) = memchr::memchr2(b'\n', b'\r', chunk) {
            let ends_crlf = after_return && end == 0 && unfinished.is_empty() && chunk[0] == b'\n';
            if !ends_crlf {
                if unfinished.is_empty() {
                    take(number, &chunk[..end])?;
                } else {
                    unfinished.extend_from_slice(&chunk[..end]);
                    take(number, &unfinished)?;
                    unfinished.clear();
                }
                number += 1;
            }
            after_return = chunk[end] == b'\r';
            chunk = &chunk[end + 1..];
        }
        if unfinished.len() > LONGEST_LINE {
            return Err(malformed(number, LONGEST_LINE, "the line is longer than any board"));
        }
        unfinished.extend_from_slice(chunk);
    }
}

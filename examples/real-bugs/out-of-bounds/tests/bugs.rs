//! Published bugs that touch memory outside a caller's slice. Every test here is meant to fail.
//!
//! A model wrote these declarations, knowing the bugs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use partial_sort::PartialSort;
use twincheck::{Problem, generate::*};
use xmas_elf::{ElfFile, sections::SectionData};

twincheck::tests!(
    atoi_simd_parse: parse(),
    jetscii_find: find(),
    lz4_flex_decompress: decompress(),
    partial_sort_smallest: smallest(),
    xmas_elf_get_bucket: bucket(),
);

/// The number that a field of digits spells.
fn parse() -> Problem<Buffer, Option<u64>> {
    let fields = corrupted(slice(b'0'..=b'9', 0..=20));
    Problem::new("parse", fields, |field| {
        let digits = str::from_utf8(field).ok()?;
        digits.parse().ok().filter(|_| !digits.starts_with('+'))
    })
    .solver("atoi_simd", |field| atoi_simd::parse(field).ok())
    // The crate refuses a longer field, even one that starts with zeros.
    .valid_if(|field| field.len() <= 20)
}

/// Where the first byte is that XML must escape.
fn find() -> Problem<Buffer, Option<usize>> {
    Problem::new("find", bytes(0..=1000), |all| all.iter().position(|it| b"<>&'\"".contains(it)))
        .solver("jetscii", |all| jetscii::bytes!(b'<', b'>', b'&', b'\'', b'"').find(all))
}

/// What an LZ4 block holds, given a dictionary and some room. A bad block, or one too large, gives nothing.
fn decompress() -> Problem<(Vec<u8>, Buffer, usize), Vec<u8>> {
    let sequence = (vec(any::<u8>(), 0..=40), 1..=300_u16, 4..=40_usize);
    let blocks = map((vec(sequence, 0..=20), vec(any::<u8>(), 0..=40)), |(all, last)| {
        lz4_block(&all, &last)
    });
    let inputs = (corrupted(blocks), bytes(0..=300), 0..=1000_usize);
    Problem::with_output(
        "decompress",
        inputs,
        |(_, _, room)| *room,
        |(block, dictionary, _), out| {
            let plain = plain_lz4(block, dictionary, out.len()).unwrap_or_default();
            out[..plain.len()].copy_from_slice(&plain);
            plain.len()
        },
    )
    .solver_with_output("lz4_flex", |(block, dictionary, _), out| {
        lz4_flex::block::decompress_into_with_dict(block, out, dictionary).unwrap_or(0)
    })
    // A match at distance 0 meets another bug, RUSTSEC-2026-0041, which stays inside the output.
    .valid_if(|(block, _, _)| !block.windows(2).any(|pair| pair == [0, 0]))
    // The default second of search misses the bug.
    .cases(500_000)
}

/// Encodes sequences of literals, a distance and a match length, and the last literals. Lengths are below 270.
fn lz4_block(sequences: &[(Vec<u8>, u16, usize)], last: &[u8]) -> Vec<u8> {
    let nibble = |length: usize| length.min(15) as u8;
    let excess = |length: usize| length.checked_sub(15).map(|it| it as u8);
    let mut block = Vec::new();
    for (literals, back, length) in sequences {
        block.push(nibble(literals.len()) << 4 | nibble(length - 4));
        block.extend(excess(literals.len()));
        block.extend(literals);
        block.extend(back.to_le_bytes());
        block.extend(excess(length - 4));
    }
    block.push(nibble(last.len()) << 4);
    block.extend(excess(last.len()));
    block.extend(last);
    block
}

/// Decodes a block one byte at a time.
fn plain_lz4(block: &[u8], dictionary: &[u8], room: usize) -> Option<Vec<u8>> {
    fn length(nibble: u8, rest: &mut &[u8]) -> Option<usize> {
        let (mut total, mut more) = (usize::from(nibble), nibble == 15);
        while more {
            let byte = *rest.split_off_first()?;
            total += usize::from(byte);
            more = byte == 255;
        }
        Some(total)
    }

    let (mut rest, mut all) = (block, dictionary.to_vec());
    loop {
        let token = *rest.split_off_first()?;
        let literals = length(token >> 4, &mut rest)?;
        all.extend(rest.split_off(..literals)?);
        if rest.is_empty() {
            return Some(all.split_off(dictionary.len())).filter(|plain| plain.len() <= room);
        }
        let back = u16::from_le_bytes([*rest.split_off_first()?, *rest.split_off_first()?]);
        for _ in 0..4 + length(token & 15, &mut rest)? {
            all.push(*all.get(all.len().checked_sub(back.into())?)?);
        }
    }
}

/// The `count` smallest items in order, or a refusal if there are not so many.
fn smallest() -> Problem<(Buffer<u32>, usize), Option<Vec<u32>>> {
    let inputs = (slice(any::<u32>(), 0..=100), 0..=100_usize);
    Problem::new("smallest", inputs, |(items, count)| {
        let mut items = items.to_vec();
        items.sort();
        items.get(..*count).map(<[u32]>::to_vec)
    })
    .solver("partial_sort", |(items, count)| {
        let mut items = items.clone();
        unless_it_panics(|| {
            items.partial_sort(*count, u32::cmp);
            items[..*count].to_vec()
        })
    })
}

/// A bucket of the hash table of an ELF file, or a refusal if the table has no such bucket.
fn bucket() -> Problem<(Buffer, u32), Option<u32>> {
    let files = map(vec(any::<u32>(), 3..=100), |table| elf_file(&table));
    Problem::new("bucket", (files, 0..=100_u32), |(file, index)| {
        let words = file[ELF_HEADERS..].as_chunks().0;
        let table: Vec<u32> = words.iter().map(|it| u32::from_le_bytes(*it)).collect();
        table[2..].get(*index as usize).copied().filter(|_| *index < table[0])
    })
    .solver("xmas-elf", |(file, index)| {
        let file = ElfFile::new(file).unwrap();
        let section = file.section_header(0).unwrap().get_data(&file);
        let Ok(SectionData::HashTable(table)) = section else { panic!("no hash table") };
        unless_it_panics(|| table.get_bucket(*index))
    })
}

/// The size of a 32-bit file header and of one section header.
const ELF_HEADERS: usize = 52 + 40;

/// A little-endian, 32-bit ELF file whose one section is this hash table.
fn elf_file(table: &[u32]) -> Buffer {
    let mut words = [0; ELF_HEADERS / 4];
    words[0] = u32::from_le_bytes(*b"\x7fELF");
    words[1] = 0x01_01_01; // The class, the byte order and the version.
    words[8] = 52; // Where the section headers start.
    words[11] = 40 << 16; // The size of each.
    words[12] = 1; // How many there are.
    words[14] = 5; // The section's type.
    words[17] = ELF_HEADERS as u32; // Where it starts.
    words[18] = 4 * table.len() as u32; // Its size.
    let file: Vec<u8> = words.iter().chain(table).flat_map(|it| it.to_le_bytes()).collect();
    Buffer::at_end(&file)
}

/// For functions whose way to refuse an argument is to panic.
fn unless_it_panics<T>(call: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(call)).ok()
}

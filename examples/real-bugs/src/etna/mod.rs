//! Bugs from the list in <https://github.com/alpaylan/etna-results>. The declarations are not from
//! there.

mod buffers;
mod caches;
mod collections;
mod dates;
mod http;
mod numbers;
mod text;

use crate::harness::Bug;

pub fn bugs() -> Vec<Bug> {
    let areas = [
        text::bugs(),
        http::bugs(),
        numbers::bugs(),
        dates::bugs(),
        buffers::bugs(),
        collections::bugs(),
        caches::bugs(),
    ];
    areas.into_iter().flatten().collect()
}

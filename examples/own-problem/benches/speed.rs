#[path = "../tests/problems/mod.rs"]
mod problems;

twincheck::benches!(problems::inversions(), problems::fenwick());

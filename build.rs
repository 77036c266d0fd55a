//! Tells the crate two things that only a build script is told.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=TWINCHECK_TARGET={}", std::env::var("TARGET").unwrap_or_default());
    if std::env::var("CARGO_CFG_SANITIZE")
        .is_ok_and(|all| all.contains("address") || all.contains("memory"))
    {
        println!("cargo::rustc-cfg=sanitized");
    }
}

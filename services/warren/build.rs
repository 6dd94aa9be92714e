//! Links `warren` at a fixed address on Linux. It holds every service, so relocating it took a third of a short
//! command's start. The separate services, which Compose runs, stay relocatable.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

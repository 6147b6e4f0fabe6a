//! Cargo sees edits to embedded files by itself, but not new files.

fn main() {
    println!("cargo::rerun-if-changed=../../web/viewer");
    println!("cargo::rerun-if-changed=../../web/locales");
}

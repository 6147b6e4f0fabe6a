fn main() {
    // The migrations are embedded, and the compiler alone would not notice a new one.
    println!("cargo::rerun-if-changed=../../../migrations");
}

# What the scripts share. They source it after setting $top to the top of the repository.
# shellcheck disable=SC2034,SC2154

cache=${XDG_CACHE_HOME:-$HOME/.cache}/stallmanite
cargo=${CARGO:-cargo}
wasm=wasm32-unknown-unknown
# scripts/setup links the tools that the system lacks into $cache/bin.
PATH=$cache/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

has() { command -v "$1" >/dev/null; }
say() { printf '==> %s\n' "$*" >&2; }
die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Whether a Rust compiler can build bots.
has_wasm() {
    [ -d "$("$1" --print target-libdir --target $wasm 2>/dev/null)" ]
}

# Where Cargo puts what it builds, wherever the user has moved that.
target_dir() {
    (cd "$top" && "$cargo" metadata --no-deps --format-version 1) |
        sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}

# Builds `stallmanite` and `cstlm`, and sets $built to their folder. With `--examples`, Cargo gives the
# dependencies the features that the tests need too, so the tests compile none of them again.
build() {
    (cd "$top" && "$cargo" build --locked --workspace --bins --examples)
    built=$(target_dir)/debug
}

# Lays out the Python package as its wheel would, and has $python find it. A real wheel has other
# features, so building one would compile every dependency again.
build_python() {
    (cd "$top" && "$cargo" build --locked --workspace --lib --bins --examples)
    built=$(target_dir)/debug python=$cache/training/bin/python
    export PYTHONPATH="$built/python"
    lay_out_python "$PYTHONPATH"
    ln -f "$built/lib_native.so" "$PYTHONPATH/stallmanite/_native.abi3.so"
}

# Puts the package's Python and its stubs in a folder.
lay_out_python() {
    rm -rf "$1" && mkdir -p "$1"
    cp -R "$top/languages/python/stubs/stallmanite" "$1"
    mv "$1/stallmanite/__init__.pyi" "$1/stallmanite/_common.pyi"
    cp -R "$top/python/stallmanite" "$1"
}

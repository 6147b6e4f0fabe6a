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

# Whether a Rust compiler can build bots.
has_wasm() {
    [ -d "$("$1" --print target-libdir --target $wasm 2>/dev/null)" ]
}

# Where Cargo puts what it builds, wherever the user has moved that.
target_dir() {
    (cd "$top" && "$cargo" metadata --no-deps --format-version 1) |
        sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}

# Builds `stallmanite` and `cstlm`, optimised, and sets $release to their folder.
build_release() {
    (cd "$top" && "$cargo" build --locked --release -p stallmanite)
    release=$(target_dir)/release
}

# Installs the last commit as a user of Cargo would, unless that is done, and sets $installed to the
# programs' folder. In the usual target folder, the dependencies are built already.
install_last_commit() {
    installed=$(target_dir)/installed/bin
    ! grep -qs "$(git -C "$top" rev-parse HEAD)" "${installed%/bin}/.crates.toml" || return 0
    # Cargo takes a git checkout for unchanging, and would install what an earlier commit built.
    (cd "$top" && "$cargo" clean --quiet --locked --release --workspace)
    (umask 022 && "$cargo" install --locked --git "file://$top" \
        --root "${installed%/bin}" --target-dir "$(target_dir)" stallmanite)
}

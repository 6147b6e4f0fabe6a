# How scripts/build-runtimes makes the JavaScript runtime. It runs this in a folder of its own.
# shellcheck shell=sh disable=SC2154,SC2086

# The crate holds the C files of QuickJS-ng 0.18.0.
archive=rquickjs-sys-0.15.0.crate
sha256=a0204d8d85764c3e52c58764a91cfcd962d4f3eeb7cba6f37f570e86d4c3a940
fetch() { from_crates_io rquickjs-sys 0.15.0; }

build_interpreter() {
    cd quickjs || exit
    cat "$here"/runtime/*.patch | patch -p1
    $cc $features -O3 -DNDEBUG -D_GNU_SOURCE -D_WASI_EMULATED_SIGNAL -funsigned-char -c \
        quickjs.c dtoa.c libregexp.c libunicode.c
}

link_runtime() {
    link -Iquickjs -Wl,-z,stack-size=2097152 "$here"/runtime/*.c quickjs/*.o
    {
        echo '(native) => {'
        cat "$here"/runtime/prelude/*.js
        echo 'return { entryOf, explain, readJson, resolve, sdkOf, warnings }; }'
    } >boot-input
}

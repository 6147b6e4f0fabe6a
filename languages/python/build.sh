# How scripts/build-runtimes makes the Python runtime. It runs this in a folder of its own.
# shellcheck shell=sh disable=SC2154,SC2086

archive=python3.13_3.13.5.orig.tar.xz
sha256=93e583f243454e6e9e4588ca2c2662206ad961659863277afcdb96801647d640
zlib=zlib_1.3.dfsg+really1.3.1.orig.tar.gz
zlib_sha256=60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb
fetch() { from_debian trixie python3.13 && from_debian trixie zlib; }

# CPython's build needs the same version on this machine, and so does packing the library.
python=$cache/build-python/bin/python3.13
[ -x "$python" ] || micromamba create -q -y -p "$cache/build-python" -c conda-forge python=3.13.5

# shellcheck source=languages/python/numpy/build.sh
. "$here/numpy/build.sh"

build_interpreter() {
    patch -p1 <"$here/runtime/chance.patch"
    # C++ has no `restrict`, and numpy includes this header from C++.
    sed -i 's/\*restrict /*__restrict /' Include/cpython/pthread_stubs.h
    # The collector calls this as a function that returns a number, and WebAssembly would trap.
    sed -i -e '/^static void$/{N;s/void\(\nmethodcaller_clear\)/int\1/}' Modules/_operator.c
    sed -i '/^methodcaller_clear/,/^}/s/^}/    return 0;\n}/' Modules/_operator.c
    echo "$zlib_sha256  ../$zlib" | sha256sum --check --quiet
    mkdir zlib && tar -xf "../$zlib" -C zlib --strip-components=1
    (cd zlib && rm gz*.c && $cc $features -O3 -w -c ./*.c && llvm-ar-14 rcs libz.a ./*.o)
    for module in pyexpat _elementtree _codecs_cn _codecs_hk _codecs_iso2022 _codecs_jp _codecs_kr \
        _codecs_tw _multibytecodec _socket select _asyncio _lsprof _zoneinfo; do
        set -- "$@" "py_cv_module_$module=n/a"
    done
    CONFIG_SITE=Tools/wasm/config.site-wasm32-wasi ./configure -q CC="$cc" AR=llvm-ar-14 RANLIB=true \
        PKG_CONFIG=false OPT="-DNDEBUG -O3" --host=wasm32-unknown-wasi --build=x86_64-pc-linux-gnu \
        ZLIB_CFLAGS=-Izlib ZLIB_LIBS=zlib/libz.a CPPFLAGS=-Izlib LDFLAGS=-Lzlib \
        --with-build-python="$python" --disable-test-modules --without-ensurepip \
        --without-mimalloc --with-pymalloc --disable-ipv6 "$@"
    # The profile is of a 64-bit build, which differs from this one in a few functions.
    zstd -qdc "$here/runtime/profile.zst" >profile.proftext
    llvm-profdata-14 merge -o profile.profdata profile.proftext
    guided="-fprofile-instr-use=profile.profdata -Wno-profile-instr-unprofiled -Wno-profile-instr-out-of-date -Wno-backend-plugin"
    make -s -j"$(nproc)" libpython3.13.a Modules/_decimal/libmpdec/libmpdec.a \
        Modules/_hacl/libHacl_Hash_SHA2.a EXTRA_CFLAGS="-DSIZEOF_PTHREAD_T=4 $features $guided"
}

link_runtime() {
    build_numpy
    # Compiled again, without the day of the build.
    link -DSIZEOF_PTHREAD_T=4 -I. -IInclude -IInclude/internal -DDATE='"Jun 11 2025"' -DTIME='"00:00:00"' \
        -Wl,-z,stack-size=4194304 "$here"/runtime/*.c Modules/getbuildinfo.c "$numpy/libnumpy.a" \
        libpython3.13.a Modules/_decimal/libmpdec/libmpdec.a Modules/_hacl/libHacl_Hash_SHA2.a zlib/libz.a \
        -lc++ -lc++abi -lc-printscan-long-double \
        -lwasi-emulated-signal -lwasi-emulated-getpid -lwasi-emulated-process-clocks
    PYTHONHASHSEED=0 "$python" -B "$here/runtime/pack_library.py" boot-input Lib "$numpy/lib"
}

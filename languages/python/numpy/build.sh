# How the Python runtime gets numpy. ../build.sh sources this, and calls build_numpy once CPython is
# built. It leaves libnumpy.a, and the Python half in lib/numpy, in $numpy.
# shellcheck shell=sh disable=SC2154,SC2086

numpy=$builds/numpy
numpy_version=2.4.6
numpy_sha256=f3a3570c4a2a16746ac2c31a7c7c7b0c186b95ce902e33db6f28094ed7387dda
numpy_tools=$builds/numpy-tools
numpy_requirements='cython==3.2.4 ninja==1.13.2'

# To read an archive's metadata, pip would build it for this machine. This backend only copies it.
fetch_numpy() {
    cat >"$numpy_tools/mesonpy.py" <<EOF
import os, shutil
def prepare_metadata_for_build_wheel(folder, config_settings=None):
    os.mkdir(f"{folder}/numpy.dist-info")
    shutil.copy("PKG-INFO", f"{folder}/numpy.dist-info/METADATA")
    return "numpy.dist-info"
EOF
    PYTHONPATH=$numpy_tools "$numpy_tools/bin/pip" download -q --no-deps --no-binary numpy \
        --no-build-isolation -d "$builds" "numpy==$numpy_version"
}

# Unpacks numpy's sources into a folder.
unpack_numpy() {
    [ -d "$numpy_tools" ] || "$python" -m venv "$numpy_tools"
    "$numpy_tools/bin/pip" install -q $numpy_requirements
    [ -f "$builds/numpy-$numpy_version.tar.gz" ] || fetch_numpy
    echo "$numpy_sha256  $builds/numpy-$numpy_version.tar.gz" | sha256sum --check --quiet
    rm -rf "$1" && mkdir "$1"
    tar -xf "$builds/numpy-$numpy_version.tar.gz" -C "$1" --strip-components=1
}

# Its loops over arrays are what vectors are for.
vectors=-msimd128

configure_numpy() {
    # Meson adds this machine's Python headers, after these.
    flags=$(printf ", '%s'" ${cc#* } $features $vectors -DSIZEOF_PTHREAD_T=4 -I"$here/numpy/include" \
        -I"$builds/python" -I"$builds/python/Include" -ffile-prefix-map="$builds=." \
        -ffile-prefix-map="$top=.")
    cat >wasi.ini <<EOF
[binaries]
c = ['clang-14'$flags]
cpp = ['clang++-14'$flags]
ar = 'llvm-ar-14'
[host_machine]
system = 'wasi'
cpu_family = 'wasm32'
cpu = 'wasm32'
endian = 'little'
[properties]
longdouble_format = 'IEEE_QUAD_LE'
needs_exe_wrapper = true
EOF
    python vendored-meson/meson/meson.py setup out --cross-file wasi.ini -Dbuildtype=plain \
        -Doptimization=2 -Db_ndebug=true -Dblas=none -Dlapack=none \
        -Ddisable-optimization=true -Ddisable-threading=true -Ddisable-highway=true \
        -Ddisable-svml=true -Ddisable-intel-sort=true >setup.log
}

# Meson would link shared libraries, so it is asked only for the objects.
compile_numpy() {
    objects=$(ninja -C out -t targets all | sed -n 's/\.o: .*/.o/p' |
        grep -v -e _tests -e /_simd -e lib_simd -e /lapack_lite.cpython | LC_ALL=C sort)
    ninja -C out -j"$(nproc)" $objects >build.log || die "numpy failed to build: see $PWD/build.log"
    (cd out && rm -f numpy.a && llvm-ar-14 qcsD numpy.a $objects)
}

gather_numpy() {
    rm -rf lib own libnumpy.a && mkdir lib own
    for file in "$here"/numpy/*.c "$here"/numpy/*.cpp; do
        case $file in *.cpp) standard=c++17 ;; *) standard=c11 ;; esac
        $cc $features $vectors -std=$standard -O3 -Wall -DNDEBUG -DSIZEOF_PTHREAD_T=4 -fno-strict-aliasing \
            -DNPY_INTERNAL_BUILD -ffile-prefix-map="$top=." -ffile-prefix-map="$builds=." \
            -I"$here/numpy/include" -I"$builds/python" -I"$builds/python/Include" \
            -isystem numpy/_core/include -Iout/numpy/_core -c "$file" -o "own/${file##*/}.o"
    done
    llvm-ar-14 qcsLD libnumpy.a own/*.o out/numpy.a
    find numpy -name '*.py' ! -path '*/tests/*' ! -path '*/src/*' -exec cp -p --parents -t lib {} +
    # The configuration names this machine's folders and compilers.
    sed 's/r\?"@[A-Z_]*@"/""/' numpy/__config__.py.in >lib/numpy/__config__.py
}

build_numpy() (
    export PATH="$numpy_tools/bin:$PATH" PYTHONHASHSEED=0
    recipe=$(sed '/^gather_numpy/,$d' "$here/numpy/build.sh" |
        cat - "$here"/numpy/patches/* "$here"/numpy/include/* "$builds/python/pyconfig.h" | sha256sum)
    if [ "$(cat "$numpy/.recipe" 2>/dev/null)" != "$recipe $features" ]; then
        say "Building numpy, which takes minutes"
        unpack_numpy "$numpy"
        cd "$numpy" || exit
        cat "$here"/numpy/patches/* | patch -s -p1
        configure_numpy
        compile_numpy
        echo "$recipe $features" >.recipe
    fi
    cd "$numpy" || exit
    gather_numpy
)

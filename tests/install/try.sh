#!/usr/bin/env bash
# Tries one way of installing Cobble. from_archive comes first and clean_up last.
# Usage: try.sh WAY BUILD_FOLDER
# shellcheck disable=SC2046 # pkg-config's output is meant to be split.
set -euxo pipefail
way=$1 build=$2
export INSTALL_PACKAGES=no CMAKE_FLAGS=-DCMAKE_BUILD_TYPE=Debug
unset MAKEFLAGS MAKELEVEL DESTDIR

link=$PWD/scratch
if [ "$way" = from_archive ]; then
    ln -sfn "$(mktemp -d)" "$link"
fi
scratch=$(readlink "$link")
source=$scratch/source prefix=$scratch/prefix
level=$source/examples/levels/hills.tmx
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$prefix/lib64/pkgconfig

needs() {
    command -v "$1" || { echo "skipped: needs $1" && exit 77; }
}

# prints TEXT COMMAND...
prints() {
    [[ $("${@:2}") == *"$1"* ]]
}

says_hello() { prints "82, 18 at the wall" "$1"; }
counts_objects() { prints "11 objects" "$1" "$level"; }
is_shared() { prints "[libcobble.so.0." readelf --dynamic "$1"; }
is_static() { [[ $(readelf --dynamic "$1") != *libcobble* ]]; }

runs_the_main_job() {
    prints "State hash" "$1/bin/cobble" simulate "$level" --frames 3 --picture crowd.png
    [ -s crowd.png ]
}

try_from_archive() {
    cpack --config "$build/CPackSourceConfig.cmake" -B .
    mkdir "$source"
    tar -xzf cobble-*.tar.gz --strip-components=1 -C "$source"
    [[ ! -e $source/build && ! -e $source/.git ]]
    # Installed elsewhere and then moved, so that a path fixed at build time fails the other ways.
    make -C "$source" install PREFIX="$scratch/elsewhere"
    mv "$scratch/elsewhere" "$prefix"
}

try_clean_up() {
    rm -rf "$scratch" "$link"
}

try_command() {
    runs_the_main_job "$prefix"
    grep -q '^\.SS .*simulate' "$prefix/share/man/man1/cobble.1"
}

# lua_counts_objects INTERPRETER FOLDER_OF_MODULES
lua_counts_objects() {
    needs "$1"
    LUA_CPATH="$2/?.so" prints "11 objects" "$1" "$source/tests/install/consumer/count_objects.lua" \
        "$level"
}

try_lua() {
    lua_counts_objects lua5.4 "$prefix/lib/lua/5.4"
    lua_counts_objects luajit "$prefix/lib/lua/5.1"
}

try_luarocks() {
    needs luarocks
    tree=$PWD
    for lua in lua5.4:5.4 luajit:5.1; do
        (cd "$source" && CMAKE_BUILD_TYPE=Debug luarocks --lua-version "${lua#*:}" --tree "$tree" make)
        lua_counts_objects "${lua%:*}" "$tree/lib/lua/${lua#*:}"
    done
}

try_pkg_config() {
    cp "$source"/examples/hello.c "$source"/tests/install/consumer/* .
    cc hello.c $(pkg-config --cflags --libs cobble) -o hello
    is_shared hello
    says_hello ./hello
    cc count_objects.c $(pkg-config --cflags --libs cobble_import) -o count_objects
    counts_objects ./count_objects

    cc -static hello.c $(pkg-config --static --cflags --libs cobble) -o hello
    says_hello ./hello
    cc -static count_objects.c $(pkg-config --static --cflags --libs cobble_import) -o count_objects
    counts_objects ./count_objects

    for header in "$prefix"/include/cobble/*.h; do
        c++ -Wall -Wextra -pedantic -Werror -fsyntax-only $(pkg-config --cflags cobble) -x c++ "$header"
    done
}

build_consumer() {
    cp "$source"/examples/hello.c "$source"/tests/install/consumer/* .
    cmake -S . -B build "$@"
    cmake --build build
    is_static build/hello
    says_hello build/hello
}

try_find_package() {
    build_consumer -DCMAKE_PREFIX_PATH="$prefix"
    is_shared build/hello_shared
    says_hello build/hello_shared
    counts_objects build/count_objects
    counts_objects build/count_objects_shared
}

try_symbols() {
    grep -h -A1 '^COBBLE_API' "$prefix"/include/cobble/*.h | grep -v '^ *[/*]' |
        grep -oP '\bcobble_\w+(?=\()' | sort -u >declared
    nm --dynamic --defined-only --format=just-symbols "$prefix"/lib*/libcobble{,_import}.so |
        grep -v -e '^$' -e ':$' | sort >exported
    diff declared exported
    # The core brings no dependency with it.
    readelf --dynamic "$prefix"/lib*/libcobble.so | grep NEEDED | grep -vE 'lib[cm]\.so' >needed || true
    diff /dev/null needed
}

try_fetch_content() {
    needs git
    git init --quiet --initial-branch=main repository
    git -C repository --work-tree="$source" add --all
    git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
        commit --quiet --message=test
    CXX=false PKG_CONFIG=false build_consumer -DCOBBLE_URL="file://$PWD/repository"
    [ "$(find build -name 'lib*' -type f -path '*cobble-build*' -printf '%f')" = libcobble.a ]
    cmake --install build --prefix installed
    [ ! -e installed ]
}

try_amalgamation() {
    make -C "$source" amalgamation
    cp -r "$source"/build/cobble "$source"/examples/hello.c "$source"/tests/install/consumer/fall.cpp .
    cc -std=c11 -Wall -Wextra -pedantic -Werror -c cobble/cobble.c
    cc -I. hello.c cobble.o -lm -o hello
    says_hello ./hello
    c++ -Wall -Wextra -pedantic -Werror -I. fall.cpp cobble.o -o fall
    prints "landed at 54" ./fall
}

try_core_only() {
    CXX=false PKG_CONFIG=false cmake -S "$source" -B build $CMAKE_FLAGS
    cmake --build build
    cmake --install build --prefix installed
    cc "$source"/examples/hello.c -Iinstalled/include installed/lib*/libcobble.a -lm -o hello
    says_hello ./hello
}

try_debian() {
    needs dpkg-shlibdeps
    cpack --config "$source/build/release/CPackConfig.cmake" -B .
    prints libpng dpkg-deb --field cobble_*.deb Depends
    dpkg-deb --extract cobble_*.deb root
    runs_the_main_job root/usr
    [ -s root/usr/share/man/man1/cobble.1 ]
    lua_counts_objects luajit "root/usr/lib/$(cc -print-multiarch)/lua/5.1"
}

rm -rf "${scratch:?}/$way"
mkdir "$scratch/$way"
cd "$scratch/$way"
"try_$way"

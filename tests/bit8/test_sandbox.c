/* Every file that these games reach for is in the test's own scratch folder. */
#include "fixture.h"

static void put_neighbour(void) {
    assert_int_equal(shell("echo 'return 1' >near.lua && ln -s ../near.lua game/link.lua"), 0);
}

DEFINE_TEST(a_game_changes_no_file_and_starts_no_program) {
    assert_main_passes(
        "for _, mode in ipairs { 'w', 'a', 'r+', 'wb', 'r+b' } do"
        "  local file, why = io.open('main.b8', mode)"
        "  assert(not file and why:find('--trusted', 1, true)) end "
        "assert(not io.open('made', 'w') and fails(io.output, 'made'))"
        "assert(fails(io.output, 1) and not io.tmpfile() and not os.tmpname())"
        "assert(not os.execute('touch made') and not io.popen('touch made'))"
        "assert(not os.remove('game/main.b8') and not os.rename('game', 'made'))"
        "assert(not package.loadlib('none.so', '*') and #package.searchers == 2)"
        "assert(not os.getenv('COBBLE') and package.loaded.os == os)"
        "assert(fails(require, 'debug') and os.time() and io.output() == io.stdout)");
    assert_int_equal(shell("test -s game/main.b8 && ! test -e made && ! test -e game/made"), 0);
}

DEFINE_TEST(a_game_reads_only_its_own_files) {
    put_neighbour();
    put("notes.txt", "one\ntwo");
    assert_main_passes("assert(io.open('notes.txt'):read('a') == 'one\\ntwo')"
                       "assert(io.lines('./notes.txt')() == 'one' and io.input('notes.txt'))"
                       "for _, name in ipairs { '../near.lua', '..\\\\near.lua', 'link.lua' } do"
                       "  assert(select(2, io.open(name)):find('outside the project'))"
                       "  assert(fails(io.lines, name) and fails(io.input, name))"
                       "  assert(fails(dofile, name) and not loadfile(name)) end "
                       "assert(not io.open('.') and not io.open('near.lua'))");
}

DEFINE_TEST(require_searches_only_the_project) {
    put_neighbour();
    assert_int_equal(shell("mkdir -p game/lib/deep"), 0);
    put("lib/one.lua", "return { ... }");
    put("lib/deep/init.lua", "return value or 2");
    assert_main_passes(
        "assert(require('lib.one')[2] == 'lib/one.lua' and require 'lib.deep' == 2)"
        "assert(loadfile('lib/deep/init.lua', 't', { value = 3 })() == 3)"
        "package.path = '../?.lua;./?.lua;lib/?.lua'"
        "assert(require 'one' and fails(require, 'near') and fails(require, 'link'))");
}

DEFINE_TEST(bytecode_is_never_loaded) {
    assert_main_passes("local code = string.dump(function() end)"
                       "assert(not load(code) and not load(code, 'code', 'b'))"
                       "x = 1 assert(load('return x')() == 1)"
                       "assert(load('return x', 'code', 'b', { x = 2 })() == 2)");
    put("compiled.lua", "\x1bLuaT");
    assert_refused("main.b8", "require 'compiled'", "attempt to load a binary chunk");
    assert_refused("main.b8", "dofile 'compiled.lua'", "attempt to load a binary chunk");
    assert_refused("main.b8", "\x1bLuaT", "attempt to load a binary chunk");
}

DEFINE_TEST(memory_has_a_limit) {
    assert_refused("main.b8", "local text = ('x'):rep(1 << 30)", "limit of 512 MiB");
}

DEFINE_TEST(a_trusted_game_has_all_of_lua_in_its_own_folder) {
    put_neighbour();
    put("main.b8", "local file = io.open('score', 'w')\n"
                   "if file then file:write((require 'link')):close() os.execute('cat score') end");
    assert_int_equal(shell("$COBBLE run game --headless && ! test -e game/score"), 0);
    assert_contains(messages, "main.b8:1: io.open may not do that unless");
    assert_int_equal(shell("$COBBLE run game --headless --trusted --screenshot end.png"
                           " && test -e end.png -a -e game/score"),
                     0);
    assert_string_equal(output, "1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_game_changes_no_file_and_starts_no_program),
        TEST(a_game_reads_only_its_own_files),
        TEST(require_searches_only_the_project),
        TEST(bytecode_is_never_loaded),
        TEST(memory_has_a_limit),
        TEST(a_trusted_game_has_all_of_lua_in_its_own_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

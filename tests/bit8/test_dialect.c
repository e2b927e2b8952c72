#include "bit8/dialect.h"
#include "fixture.h"

#include <stdlib.h>

static void assert_rewrites(const char *source, const char *expected) {
    bit8_text lua;
    assert_true(bit8_rewrite((bit8_text){(char *)source, strlen(source)}, &lua));
    assert_string_equal(lua.bytes, expected ? expected : source);
    free(lua.bytes);
}

DEFINE_TEST(func_starts_a_line_and_is_followed_by_a_space) {
    assert_rewrites("func a() func b()\r\n \tfunc c()", "function a() func b()\n \tfunction c()");
    assert_rewrites("s = [[\nfunc x]] --[[\nfunc y]]", "s = [[\nfunction x]] --[[\nfunction y]]");
    assert_rewrites("func func x", "function func x");
    assert_rewrites("local func f()\nf = func()\nfunc\tg()\nfunc()\nfuncs x\nfunc", NULL);
}

DEFINE_TEST(bare_ids_are_quoted_in_three_places) {
    assert_rewrites("spr(A1,B2,0) sprite (\n AB12 )", "spr(\"A1\",B2,0) sprite (\n \"AB12\" )");
    assert_rewrites("t.spr(P1.tile) t:sprite(A1)", "t.spr(\"P1\".tile) t:sprite(\"A1\")");
    assert_rewrites("mset(A1, f(B2, C3), D4, E5)", "mset(A1, f(B2, C3), \"D4\", E5)");
    assert_rewrites("mset(',', 1 --[[,]], A1)", "mset(',', 1 --[[,]], \"A1\")");
    assert_rewrites("mset({1, 2, A1}, 0, B1)", "mset({1, 2, \"A1\"}, 0, B1)");
    assert_rewrites("mset(spr(A1), 0, B1)", "mset(spr(\"A1\"), 0, \"B1\")");
}

DEFINE_TEST(everything_else_is_left_alone) {
    assert_rewrites("spr(A) spr(a1) spr(A1b) spr(A1_) spr(1) spr((A1)) spr(--[[]]A1)", NULL);
    assert_rewrites("myspr(A1) spr2(A1) spri(A1) spr.x(A1) mget(0, 0, A1) mset(0, 0) f(A1)", NULL);
    assert_rewrites("'spr(A1)' \"\\\"spr(A1)\" [==[]]spr(A1)]==] -- spr(A1)\n--[[\nspr(A1)]]",
                    NULL);
    const char *unfinished[] = {"'\\", "[", "[=", "[[", "--", "--[=[]", "spr(", ")),", "\r"};
    for (size_t i = 0; i < sizeof unfinished / sizeof *unfinished; i++)
        assert_rewrites(unfinished[i], NULL);
}

static bit8_key kind_of(const char *name, size_t length) {
    if (length != 1)
        return BIT8_FREE_KEY;
    return *name == 'x' ? BIT8_PROPERTY_KEY : *name == 'm' ? BIT8_METHOD_KEY : BIT8_FREE_KEY;
}

/* In the script, SELF is a `self` that should be bypassed. */
static void assert_bypasses(const char *script, bool plain) {
    char text[200] = "", expected[200] = "";
    strncpy(text, script, sizeof text - 1);
    strncpy(expected, script, sizeof expected - 1);
    for (char *at = text; (at = strstr(at, "SELF"));) {
        for (int i = 0; i < 4; i++) {
            expected[at - text + i] = BIT8_FIELDS[i];
            at[i] = "self"[i];
        }
    }
    assert_int_equal(bit8_bypass_self((bit8_text){text, strlen(text)}, kind_of), plain);
    assert_string_equal(text, expected);
}

DEFINE_TEST(self_is_bypassed_where_nothing_is_checked) {
    assert_bypasses("local a, b = SELF.x, SELF . x f(SELF.x, self.x, 'a'..SELF.x)", true);
    assert_bypasses("SELF:m() self:other() SELF.own, SELF.x.y = SELF.x == 1 self[1] = 2", true);
    assert_bypasses("self.x --[[]] = 1 local a <const> self.x, self.m = 1 function self.m()", true);
    assert_bypasses("myself.x = 'self.x' -- self\nfunction a.b() SELF:m() end", true);
}

DEFINE_TEST(self_is_left_alone_if_it_may_be_another_or_be_changed) {
    const char *scripts[] = {"local self",
                             "function a.b:c()",
                             "function(self)",
                             "for self in a",
                             "rawset(self, 1)",
                             "rawset(_G.self.x)",
                             "local self ::a::",
                             "a = self..1",
                             "local _slf",
                             "-- a\rlocal self\n",
                             "self"};
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        char script[100];
        (void)snprintf(script, sizeof script, "a = self.x %s", scripts[i]);
        assert_bypasses(script, false);
    }
}

DEFINE_TEST(code_that_a_script_loads_is_plain_lua) {
    put("lib.lua", "return spr(A1, 0, 0)");
    assert_main_passes("A1 = 'A2' require 'lib' dofile 'lib.lua' assert(not load 'func f() end')");
    assert_pixels(0, 0, "b ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(func_starts_a_line_and_is_followed_by_a_space),
        TEST(bare_ids_are_quoted_in_three_places),
        TEST(everything_else_is_left_alone),
        TEST(self_is_bypassed_where_nothing_is_checked),
        TEST(self_is_left_alone_if_it_may_be_another_or_be_changed),
        TEST(code_that_a_script_loads_is_plain_lua),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

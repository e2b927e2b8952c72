/* The order of scripts, their environments, `self`, handles, buttons and errors. */
#include "cli/pacer.h"
#include "fixture.h"

#define LOGGER(id, name, enabled) NODE(id, name, 0, 0) "enabled = " #enabled "\n" SCRIPT("logger")

DEFINE_TEST(scripts_run_in_the_order_of_id_numbers) {
    put("world.b8map",
        GRID NODES LOGGER("N10", "c", true) LOGGER("N02", "a", true) LOGGER("N2", "b", false));
    put("logger.b8", "local function say(what) log.text = log.text .. what .. self.name end\n"
                     "say(' L')\nfunc init() say(' I') end\nfunc draw() say(' D') end\n"
                     "func update() say(' U')\n"
                     "  if log.ticks == 2 then node('b').enabled = true self.enabled = false end\n"
                     "end");
    put("main.b8", "log = { text = 'L', ticks = 0 }\n"
                   "func init() log.text = log.text .. ' I' end\n"
                   "func draw() log.text = log.text .. ' D' end\n"
                   "func update()\n"
                   "  log.ticks = log.ticks + 1\n"
                   "  log.text = log.text .. ' U'\n"
                   "  if log.ticks == 3 then error(log.text) end\n"
                   "end");
    assert_false(start(3));
    assert_contains(failure.message, ": L La Lb Lc I Ia Ib Ic U Ua Uc D Da Dc U Ua Ub Uc D Db U");
}

DEFINE_TEST(each_node_writes_its_own_variables) {
    put("world.b8map", GRID NODES FROG NODE("N2", "Toad", 0, 0) ON SCRIPT("frog"));
    put("main.b8",
        "count, seen = 10, {}\n"
        "func draw() assert(count == 10 and self == nil and seen.Frog and seen.Toad) end");
    assert_frog_passes(
        "assert(count == 10 and _G.self == self and _G._G == _G)"
        "count = self.x "
        "assert(fails(function() self = 1 end) and fails(function() _G.self = 1 end))"
        "assert(next(_G) == nil and next(self) == nil and debug == nil)"
        "function update() seen[self.name] = count == self.x and _G.count end",
        2);
}

DEFINE_TEST(node_callbacks_are_captured_once_and_the_entry_s_are_not) {
    put("world.b8map", GRID NODES FROG);
    put("main.b8", "x = 0\nfunc draw() pix(x, 0, 1) x = x + 1\n"
                   "  draw = function() pix(x, 0, 2) x = x + 1 end end");
    assert_frog_passes("local x = 0 local function init() error() end "
                       "function update() pix(x, 1, 3) x = x + 1 update = error end",
                       3);
    assert_pixels(0, 0, "122. 333. ");
    assert_refused("frog.b8", "update = 1", "in load: update must be a function, not a number");
    put("frog.b8", "");
    assert_refused("main.b8", "draw = false", "main.b8, in draw: draw must be a function");
}

DEFINE_TEST(self_is_strict) {
    put("world.b8map", GRID NODES FROG);
    assert_frog_passes(
        "local function set(key, value) return pcall(function() self[key] = value end) end "
        "assert(self.id == 'N1' and self.name == 'Frog' and self.type == 'Node' and self.enabled)"
        "assert(set('x', 3.0) and math.type(self.x) == 'integer' and node('Frog').x == 3)"
        "assert(not set('x', 0.5) and not set('y', '1') and not set('y', nil) and self.y == 0)"
        "assert(not set('enabled', 1) and set('enabled', false) and self.enabled == false)"
        "for _, key in ipairs { 'id', 'name', 'type', 'move', 'collide', 'spr', 'play' } do"
        "  assert(not set(key, 'x') and self[key] ~= 'x') end "
        "for _, key in ipairs { 'speed', 'radar', 1, true } do"
        "  assert(set(key, 5) and self[key] == 5 and set(key, nil) and self[key] == nil) end "
        "self.move({}, 1, 2) assert(self.x == 4 and self.y == 2 and fails(self.move, 1, 2))",
        1);
}

DEFINE_TEST(self_is_as_strict_in_a_script_that_only_indexes_it) {
    put("world.b8map", GRID NODES FROG);
    assert_frog_passes("self.x, self.y, self.hp = 3, 1, 5 self:move(1, 0) node('Frog').y = 2 "
                       "assert(self.x == 4 and self.y == 2 and node('Frog').x == 4)"
                       "assert(self['hp'] == 5 and select('#', ...) == 0)"
                       "assert(fails(function() self.x = 0.5 end))"
                       "assert(fails(function() self.name, self.hp = 'Toad', 5 end))"
                       "assert(fails(function() function self.move() end end))"
                       "self.hurt = function(me) me.x = 0.5 end "
                       "assert(fails(function() self:hurt() end))",
                       1);
    assert_frog_passes("local t = { x = 1 } function t:get() return self.x end "
                       "assert(t:get() == 1 and self.x == 9)",
                       1);
}

DEFINE_TEST(values_survive_when_memory_outgrows_the_pool) {
    assert_main_passes("local function text(i) return i .. ('.'):rep(i % 600) end "
                       "local all = {} "
                       "for i = 1, 150000 do all[i] = { text(i) } all[i // 2 + 1][2] = i // 2 end "
                       "for i = 1, #all, 2 do all[i] = false end collectgarbage() "
                       "for i = 1, #all, 2 do all[i] = { text(i), i - 1 } end "
                       "assert(collectgarbage 'count' > 40000)"
                       "for i, t in ipairs(all) do "
                       "  assert(t[1] == text(i) and (i > 75000 or t[2] == i - 1)) end");
}

DEFINE_TEST(handles_are_lenient_but_closed) {
    put("world.b8map", GRID NODES FROG NODE("N7", "5", 1, 2) "enabled = false\ntype = 'Camera'");
    assert_frog_passes(
        "local me, eye = node('Frog'), node(5)"
        "assert(me ~= node('Frog') and node('N1') == nil and node('frog') == nil and fails(node))"
        "assert(eye.id == 'N7' and eye.type == 'Camera' and eye.y == 2 and eye.enabled == false)"
        "me.x, me.y, me.enabled, eye.enabled = -1.9, '7', nil, 0 "
        "assert(self.x == -1 and self.y == 7 and self.enabled == false and eye.enabled == true)"
        "assert(fails(function() return me.move end) and fails(function() return me.speed end))"
        "assert(fails(function() me.speed = 1 end) and fails(function() me.name = 'x' end))",
        1);
}

DEFINE_TEST(presses_last_for_one_tick_and_never_reach_draw) {
    put("main.b8", "assert(UP + DOWN + LEFT + RIGHT + A + B == 63 and RIGHT == 8 and not btn(A))\n"
                   "for _, bad in ipairs { 0, 3, 64, 1.5, 'up', '1', true } do\n"
                   "  assert(not pcall(btn, bad)) end\n"
                   "local x = 0\n"
                   "local function show(y, on) pix(x, y, on and 7 or 0) end\n"
                   "func update() show(0, button(16.0)) show(1, buttonPressed('A')) end\n"
                   "func draw() show(2, btn('A')) show(3, btnp(A)) x = x + 1 end");
    assert_plays(0);
    assert_true(frame(16, 16) && frame(16, 0) && frame(8, 8) && frame(0, 16));
    assert_pixels(0, 0, "77.. 7..7 77.. .... ");
}

DEFINE_TEST(the_pacer_drops_a_backlog_but_no_press) {
    cli_pacer pacer = {0};
    assert_int_equal(pacer_ticks_due(&pacer, BIT8_TICK_NS - 1, BIT8_TICK_NS), 0);
    assert_int_equal(pacer_ticks_due(&pacer, 1, BIT8_TICK_NS), 1);
    assert_int_equal(pacer_ticks_due(&pacer, 9LL * BIT8_TICK_NS + 7, BIT8_TICK_NS), 5);
    assert_int_equal(pacer.carry_ns, 7);
    pacer_sample(&pacer, 3);
    pacer_sample(&pacer, 2);
    assert_int_equal(pacer_take_presses(&pacer), 3);
    pacer_sample(&pacer, 2);
    assert_int_equal(pacer_take_presses(&pacer), 0);
}

DEFINE_TEST(errors_name_the_node_the_phase_and_the_line) {
    static const char *const cases[][2] = {
        {"\nx = = 1", "node N1 \"Frog\" (frog.b8), in load: frog.b8:2: unexpected symbol"},
        {"func init()\r\n\r\n error('ribbit') end", "in init: frog.b8:3: ribbit"},
        {"func update()\n self.x = 0.5 end", "in update: frog.b8:2: self.x takes a whole number"},
        {"func draw()\n spr(Z9, 0, 0) end", "in draw: frog.b8:2: bad argument #1 to 'spr'"},
        {"func draw()\n error('bare', 0) end", "in draw: frog.b8:2: bare"},
        {"func draw()\n error({}) end", "in draw: frog.b8:2: table"},
        {"func draw() return 1 + draw() end", "stack overflow"}};
    put("world.b8map", GRID NODES FROG);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused("frog.b8", cases[i][0], cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(scripts_run_in_the_order_of_id_numbers),
        TEST(each_node_writes_its_own_variables),
        TEST(node_callbacks_are_captured_once_and_the_entry_s_are_not),
        TEST(self_is_strict),
        TEST(self_is_as_strict_in_a_script_that_only_indexes_it),
        TEST(values_survive_when_memory_outgrows_the_pool),
        TEST(handles_are_lenient_but_closed),
        TEST(presses_last_for_one_tick_and_never_reach_draw),
        TEST(the_pacer_drops_a_backlog_but_no_press),
        TEST(errors_name_the_node_the_phase_and_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

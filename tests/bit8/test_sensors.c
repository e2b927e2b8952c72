#include "fixture.h"

#define FLY(id, name, x, y) NODE(id, name, x, y) ON SCRIPT("pond/fly") "sprite = 'fly'\n"

/* The frog at 9, 0 runs `plan(tick)`, and its sensors' log must read so after five ticks. */
static void assert_log(const char *nodes, const char *script, const char *log) {
    char text[2048];
    assert_int_equal(shell("mkdir -p game/pond && touch game/pond/fly.b8"), 0);
    put("bit8.sprites.toml", "version = 1\nsprite.fly.preview = 'A3'\nsprite.big.preview = 'A4'");
    (void)snprintf(text, sizeof text, GRID NODES FROG "%s", nodes);
    put("world.b8map", text);
    (void)snprintf(text, sizeof text,
                   "log, tick = '', 0 "
                   "function logged(settings)"
                   "  local function say(sign) return function(c)"
                   "    log = log .. tick .. sign .. c.other_inst.name .. ' ' end end"
                   "  settings.on_enter, settings.on_leave = say('+'), say('-')"
                   "  settings.interval = 1"
                   "  return settings end "
                   "function update() tick = tick + 1 if plan then plan(tick) end end "
                   "function draw() if tick == 5 then error('[' .. log .. ']') end end %s",
                   script);
    put("frog.b8", text);
    assert_false(start(6));
    assert_contains(failure.message, log);
}

DEFINE_TEST(a_type_is_a_script_s_name) {
    assert_log(FLY("N2", "Near", 18, 0) FLY("N3", "Far", 19, 0) NODE("N4", "Rock", 9, 0) ON,
               "self:radar(logged { radius = 10, target_types = { 'fly' } })"
               "function plan(tick) if tick == 3 then self:move(-5, 0) node('Far').x = 0 end end",
               "[1+Near 3+Far 3-Near ]");
    assert_refused("frog.b8", "self:radar { target_types = { 'flea' } }", "flea");
}

DEFINE_TEST(other_inst_is_a_handle_and_handles_are_targets) {
    assert_log(NODE("N2", "Rock", 12, 4) ON NODE("N3", "Stone", 12, 4) ON,
               "self:radar { interval = 2, target_instances = { node('Rock') },"
               "  on_enter = function(c) first = c.other_inst log = log .. c.distance_to_other end,"
               "  on_step = function(c) assert(c.other_inst == first) first.x = 99 end }"
               "function plan() log = log .. ' ' .. node('Rock').x .. ' ' end",
               "[ 12  12 5 12  12  99 ]");
}

DEFINE_TEST(a_disabled_node_is_not_sensed) {
    assert_log(FLY("N2", "Fly", 12, 0),
               "self:radar(logged { target_types = { 'fly' } })"
               "self:collision_radar(logged { target_instances = { node('Fly') } })"
               "function plan(tick) node('Fly').enabled = tick ~= 2 and tick ~= 3 end",
               "[1+Fly 1+Fly 2-Fly 2-Fly 4+Fly 4+Fly ]");
}

DEFINE_TEST(a_disabled_node_loses_what_it_held) {
    put("main.b8", "t = 0\nfunc update() t = t + 1 node('Frog').enabled = t ~= 2\n"
                   "node('Fly').enabled = t ~= 2 end");
    assert_log(FLY("N2", "Fly", 12, 0),
               "self:radar(logged { radius = 9999, target_instances = { node('Fly') } })",
               "[1+Fly 1-Fly 2+Fly ]");
}

DEFINE_TEST(precise_masks_follow_the_current_sprite) {
    assert_int_equal(shell("mkdir game/pond"), 0);
    put("pond/fly.b8", "t = 0\nfunc update() t = t + 1 self:sprite(t == 3 and 'big' or 'fly') end");
    assert_log(FLY("N2", "Bare", 1, 0) FLY("N3", "Boxed", 1, 0) COLLIDER(1, 0, 7, 7),
               "self:collision_radar(logged { radius = 2, target_types = { 'fly' },"
               "  precise_collision_masks = true })"
               "self:collision_radar(logged { radius = 2, target_instances = { node('Bare') } })",
               "[1+Bare 3+Bare 3+Boxed 4-Bare 4-Boxed ]");
}

DEFINE_TEST(sensors_meet_sensors_and_walls_hide_targets) {
    assert_int_equal(shell("mkdir game/pond"), 0);
    put("pond/fly.b8", "self:sensor { radius = 20 }");
    assert_log(FLY("N2", "Fly", 30, 0),
               "self:sensor(logged { radius = 2, target_types = { 'fly' }, line_of_sight = true })"
               "function plan(tick) mset(2, 0, tick == 3 and 'A1' or 'A2') end",
               "[1+Fly 3-Fly 4+Fly ]");
}

DEFINE_TEST(a_move_is_swept_and_an_assignment_is_not) {
    assert_log(FLY("N2", "Fly", 100, 0),
               "self:radar(logged { radius = 5, target_types = { 'fly' }, swept = true })"
               "function plan(tick)"
               "  if tick == 2 then self.x = 200 elseif tick == 3 then self:move(-200, 0) end"
               "  if tick == 5 then self.x = math.maxinteger end end",
               "[3+Fly 4-Fly ]");
}

DEFINE_TEST(an_error_in_a_hook_names_the_sensor_s_node) {
    put("world.b8map", GRID NODES FROG NODE("N2", "Toad", 9, 0) ON SCRIPT("toad"));
    put("toad.b8", "");
    assert_refused("frog.b8",
                   "self:radar { interval = 1, target_types = { 'toad' },\n"
                   "  on_enter = function() error('ribbit') end }",
                   "node N1 \"Frog\" (frog.b8), in a sensor's hook: frog.b8:2: ribbit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_type_is_a_script_s_name),
        TEST(other_inst_is_a_handle_and_handles_are_targets),
        TEST(a_disabled_node_is_not_sensed),
        TEST(a_disabled_node_loses_what_it_held),
        TEST(precise_masks_follow_the_current_sprite),
        TEST(sensors_meet_sensors_and_walls_hide_targets),
        TEST(a_move_is_swept_and_an_assignment_is_not),
        TEST(an_error_in_a_hook_names_the_sensor_s_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

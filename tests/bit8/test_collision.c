#include "fixture.h"

DEFINE_TEST(collide_tests_the_destination_and_move_the_way) {
    put("world.b8map", GRID NODES FROG COLLIDER(1, 2, 6, 6));
    assert_frog_passes(
        "assert(not self:collide(0, 0) and self:collide(0, 1))"
        "assert(not self:collide(0, 0.9) and not self:collide(0, 14))"
        "self:move(0.5, -0.9) assert(self.x == 9 and self.y == 0)"
        "assert(select('#', self:move(20, 99)) == 0 and self.x == 29 and self.y == 0)"
        "mset(0, 0, A1) self:move(-99, 0) assert(self.x == 7)"
        "mset(1, 1, A2) self:move(0, 99) assert(self.y == 99)",
        1);
}

DEFINE_TEST(a_box_in_a_wall_moves_only_if_one_step_frees_it) {
    put("world.b8map", GRID NODES FROG COLLIDER(0, 0, 8, 8));
    assert_frog_passes("self.y = 2 self:move(5, -5) assert(self.x == 9 and self.y == 2)"
                       "self.y = 1 self:move(5, -5) assert(self.x == 9 and self.y == -4)",
                       1);
}

DEFINE_TEST(a_box_partly_off_the_map_still_collides) {
    put("world.b8map", GRID NODES FROG COLLIDER(0, 0, 8, 8));
    assert_frog_passes("self.x, self.y = -4, 0 self:move(0, 9) assert(self.y == 0)"
                       "self.x, self.y = -50, 12 self:move(99, 0) assert(self.x == -8)",
                       1);
}

DEFINE_TEST(distances_and_sizes_take_all_64_bits) {
    put("world.b8map", GRID NODES FROG COLLIDER(0, 0, 8, 8));
    assert_frog_passes("local least, most = math.mininteger, math.maxinteger "
                       "self.x, self.y = most, 8 self:move(least, 0) assert(self.x == 40)"
                       "self.x, self.y = -99, 0 self:move(most, 0) assert(self.x == most - 99)"
                       "assert(not self:collide(most, most) and self:collide(99 - most, 1))"
                       "assert(fails(self.move, self, 100, 5) and self.x == most and self.y == 0)",
                       1);
    put("world.b8map", GRID NODES FROG COLLIDER(-4611686018427387904, -9223372036854775807,
                                                9223372036854775807, 9223372036854775807));
    assert_frog_passes(
        "self:move(1 << 40, 1 << 62) assert(self.x == 9 + (1 << 40) and self.y == 8)", 1);
}

DEFINE_TEST(without_a_collider_a_move_is_a_sum) {
    put("world.b8map", GRID NODES FROG "[node_state.nodes.collider]\nenabled = false\n"
                                       "offset_x = 0\noffset_y = 0\nwidth = 8\nheight = 8");
    assert_frog_passes(
        "self:move(1, 9) assert(self.x == 10 and self.y == 9)"
        "assert(not self:collide(0, 0) and fails(self.move, self, 1, math.maxinteger))"
        "assert(self.x == 10 and self.y == 9)",
        1);
}

static const char walk_script[] =
    "local function covers_solid(x, y)\n"
    "  for column = (x + box[1]) // 8, (x + box[1] + box[3] - 1) // 8 do\n"
    "    for row = (y + box[2]) // 8, (y + box[2] + box[4] - 1) // 8 do\n"
    "      if mget(column, row) == 'A1' then return true end\n"
    "    end\n"
    "  end\n"
    "  return false\n"
    "end\n"
    "local function walk(x, y, step_x, step_y, steps)\n"
    "  for _ = 1, steps do\n"
    "    if covers_solid(x + step_x, y + step_y) then break end\n"
    "    x, y = x + step_x, y + step_y\n"
    "  end\n"
    "  return x, y\n"
    "end\n"
    "local random = math.random\n"
    "local function try()\n"
    "  self.enabled = random(3) > 1 -- A disabled node takes the route that huge numbers take.\n"
    "  mset(random(0, 4), random(0, 1), ({ 'A1', 'A2' })[random(4)])\n"
    "  if random(2) == 1 then self.x, self.y = random(-30, 50), random(-20, 25) end\n"
    "  local reach = random(30)\n"
    "  local dx, dy = random(-reach, reach), random(-reach, reach)\n"
    "  assert(self:collide(dx, dy) == covers_solid(self.x + dx, self.y + dy))\n"
    "  local x, y = walk(self.x, self.y, dx < 0 and -1 or 1, 0, math.abs(dx))\n"
    "  x, y = walk(x, y, 0, dy < 0 and -1 or 1, math.abs(dy))\n"
    "  self:move(dx, dy)\n"
    "  assert(self.x == x and self.y == y)\n"
    "end\n"
    "function update() try() try() try() self.enabled = true end";

DEFINE_TEST(random_moves_match_a_walk_of_one_pixel_at_a_time) {
    static const char *const shapes[][2] = {
        {GRID NODES FROG COLLIDER(0, 0, 1, 1), "box = { 0, 0, 1, 1 }"},
        {GRID NODES FROG COLLIDER(1, 2, 6, 5), "box = { 1, 2, 6, 5 }"},
        {GRID NODES FROG COLLIDER(-9, -3, 19, 9), "box = { -9, -3, 19, 9 }"},
        {GRID NODES FROG COLLIDER(-20, 0, 50, 2), "box = { -20, 0, 50, 2 }"}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        put("world.b8map", shapes[i][0]);
        put("main.b8", shapes[i][1]);
        assert_frog_passes(walk_script, 2000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(collide_tests_the_destination_and_move_the_way),
        TEST(a_box_in_a_wall_moves_only_if_one_step_frees_it),
        TEST(a_box_partly_off_the_map_still_collides),
        TEST(distances_and_sizes_take_all_64_bits),
        TEST(without_a_collider_a_move_is_a_sum),
        TEST(random_moves_match_a_walk_of_one_pixel_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

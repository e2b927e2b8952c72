// A user's program in C++.
#include <cobble/cobble.h>
#include <iostream>

int main() {
    cobble_world_def room{};
    room.columns = room.rows = 4;
    room.tile_width = room.tile_height = 16;
    room.walled = true;
    cobble_world *world = nullptr;
    if (cobble_world_create(&room, &world, nullptr) != COBBLE_OK)
        return 1;

    cobble_body_def box{};
    box.width = box.height = 10;
    cobble_body body{};
    cobble_move move{};
    cobble_body_add(world, &box, &body);
    cobble_body_move(world, body, 0, 1000, &move);
    std::cout << "landed at " << move.y << '\n';
    cobble_world_destroy(world);
}

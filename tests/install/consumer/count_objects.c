/* A user's program that needs the importers. */
#include <cobble/import.h>
#include <stdio.h>

int main(int argc, char **argv) {
    cobble_level *level;
    cobble_error error = {"usage: count_objects MAP"};
    if (argc != 2 || cobble_import(argv[1], NULL, &level, &error) != COBBLE_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%zu objects\n", level->object_count);
    cobble_level_destroy(level);
    return 0;
}

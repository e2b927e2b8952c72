/* Other people's maps against their expected results. They are not part of this repository. */
#include "shell.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAPS SOURCE_DIR "/../shared/data/maps/"

enum { SKIPPED = 77 };

/* Objects may have more keys than are expected. Numbers are expected to six decimals. */
static void assert_matches(json_t *actual, json_t *expected, const char *key) {
    if (json_is_array(expected)) {
        assert_int_equal(json_array_size(actual), json_array_size(expected));
        for (size_t i = 0; i < json_array_size(expected); i++)
            assert_matches(json_array_get(actual, i), json_array_get(expected, i), key);
        return;
    }
    for (void *at = json_object_iter(expected); at; at = json_object_iter_next(expected, at))
        assert_matches(json_object_get(actual, json_object_iter_key(at)),
                       json_object_iter_value(at), json_object_iter_key(at));
    bool same = json_is_number(expected)
                    ? json_is_number(actual) &&
                          fabs(json_number_value(actual) - json_number_value(expected)) < 1e-6
                    : json_is_object(expected) || json_equal(actual, expected);
    if (!same)
        fail_msg("%s is %s, not %s", key, json_dumps(actual, JSON_ENCODE_ANY),
                 json_dumps(expected, JSON_ENCODE_ANY));
}

static void check_mask(json_t *mask) {
    const char *layer;
    const char *sha256;
    int width;
    int height;
    assert_int_equal(json_unpack(mask, "{sssssisi}", "solid", &layer, "sha256", &sha256, "width",
                                 &width, "height", &height),
                     0);
    setenv("LAYER", layer, 1);
    char expected[128];
    (void)snprintf(expected, sizeof expected, "P4\n%d %d\n%s  -\n", width, height, sha256);
    assert_string_equal(shell(0, "cobble mask \"$MAP\" --solid \"$LAYER\" -o out.pbm && head -n 2 "
                                 "out.pbm && tail -n +3 out.pbm | sha256sum"),
                        expected);
}

static void check_record(void **state) {
    json_t *record = *state;
    char path[1024];
    (void)snprintf(path, sizeof path, MAPS "%s", json_string_value(json_object_get(record, "map")));
    setenv("MAP", path, 1);
    if (json_is_true(json_object_get(record, "refuse"))) {
        shell_refuses(1, "cobble info \"$MAP\"", strstr(path, "hex.") ? "hexagonal" : "isometric");
        return;
    }
    json_t *info = shell_json("cobble info \"$MAP\" --json");
    assert_matches(info, json_object_get(record, "info"), "info");
    json_decref(info);
    json_t *masks = json_object_get(record, "masks");
    for (size_t i = 0; i < json_array_size(masks); i++)
        check_mask(json_array_get(masks, i));
}

int main(void) {
    json_t *records = json_load_file(MAPS "expected.json", 0, NULL);
    size_t count = json_array_size(records);
    if (count == 0) {
        puts("Skipped: there is no " MAPS "expected.json");
        return SKIPPED;
    }
    struct CMUnitTest tests[count];
    for (size_t i = 0; i < count; i++) {
        json_t *record = json_array_get(records, i);
        tests[i] = (struct CMUnitTest){json_string_value(json_object_get(record, "map")),
                                       check_record, shell_begin, shell_end, record};
    }
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    json_decref(records);
    return failed;
}

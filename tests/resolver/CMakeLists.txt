cobble_add_tests(cobble)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cobble_test_support STATIC ${sources})
target_include_directories(cobble_test_support PUBLIC .)
target_link_libraries(cobble_test_support PUBLIC cobble::cobble)

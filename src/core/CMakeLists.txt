file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cobble ${sources})
add_library(cobble::cobble ALIAS cobble)
cobble_source_flags(cobble)
target_include_directories(cobble PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(UNIX)
  target_link_libraries(cobble PUBLIC m)
endif()

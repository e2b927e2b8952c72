# Libraries, modules and the command have their rules beside their targets. These are the rest.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/cobble TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cobble)
install(EXPORT cobble NAMESPACE cobble:: FILE cobbleConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(cobbleConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cobbleConfigVersion.cmake DESTINATION ${package_folder})

if(TARGET cobble_cli AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT cobble.1 DEPENDS cobble_cli cmake/man_page.cmake cmake/cobble.1.in
                     COMMAND ${CMAKE_COMMAND} -DCOBBLE=$<TARGET_FILE:cobble_cli> -DOUT=cobble.1
                             -P ${PROJECT_SOURCE_DIR}/cmake/man_page.cmake)
  add_custom_target(cobble_man_page ALL DEPENDS cobble.1)
  install(FILES ${PROJECT_BINARY_DIR}/cobble.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()

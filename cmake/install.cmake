include(CMakePackageConfigHelpers)

install(DIRECTORY include/cobble TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cobble)
install(EXPORT cobble NAMESPACE cobble:: FILE cobbleConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(cobbleConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cobbleConfigVersion.cmake DESTINATION ${package_folder})

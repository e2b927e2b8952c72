# cobble_add_library(NAME DESCRIPTION text SOURCES file... [USES library] [PACKAGES name...])
#
# Makes the static library NAME and, with COBBLE_BUILD_SHARED, its twin NAME_shared. Both install
# as libNAME, with NAME.pc. USES is another library of ours; PACKAGES are pkg-config's names for
# private dependencies. Users link cobble::cobble, cobble::import, cobble::import_shared and so on.
function(cobble_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION;USES" "SOURCES;PACKAGES")
  if(arg_PACKAGES)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(${name}_needs REQUIRED ${arg_PACKAGES})
  endif()
  cobble_add_variant(STATIC "")
  if(COBBLE_BUILD_SHARED)
    cobble_add_variant(SHARED _shared)
    target_compile_definitions(${name}_shared PRIVATE COBBLE_EXPORTS)
    # Before 1.0, a minor version may change the binary interface.
    set_target_properties(${name}_shared PROPERTIES VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(NOT MSVC) # There, both would be NAME.lib.
      set_target_properties(${name}_shared PROPERTIES OUTPUT_NAME ${name})
    endif()
    if(arg_USES)
      set_target_properties(${name}_shared PROPERTIES INSTALL_RPATH $ORIGIN)
    endif()
  endif()
  if(COBBLE_INSTALL)
    cobble_install_pkg_config()
  endif()
endfunction()

# These two read the variables of cobble_add_library.

function(cobble_add_variant kind suffix)
  set(target ${name}${suffix})
  string(REGEX REPLACE "^cobble_" "" public_name ${name})
  add_library(${target} ${kind} ${arg_SOURCES})
  add_library(cobble::${public_name}${suffix} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${public_name}${suffix})
  cobble_source_flags(${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_include_directories(${target} SYSTEM PRIVATE ${${name}_needs_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ${${name}_needs_LDFLAGS})
  if(arg_USES)
    target_link_libraries(${target} PUBLIC ${arg_USES}${suffix})
  elseif(UNIX)
    target_link_libraries(${target} PUBLIC m)
  endif()
  if(COBBLE_INSTALL)
    install(TARGETS ${target} EXPORT cobble INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()

function(cobble_install_pkg_config)
  # Paths start from the file's own folder, so the prefix can be chosen, or moved, after the build.
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  if(COBBLE_BUILD_SHARED AND UNIX) # So that a program runs wherever the library was installed.
    set(rpath [[-Wl,-rpath,${libdir} ]])
  endif()
  list(JOIN arg_PACKAGES " " packages)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

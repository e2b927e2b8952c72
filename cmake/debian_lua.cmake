# CPack runs this on the files that it is about to pack. Debian's LuaJIT and LÖVE look for modules
# only in the folder of the architecture, where its other Luas look too.
set(lib ${CPACK_TEMPORARY_DIRECTORY}/usr/lib)
if(CPACK_GENERATOR STREQUAL DEB AND CPACK_COBBLE_ARCHITECTURE AND EXISTS ${lib}/lua)
  file(MAKE_DIRECTORY ${lib}/${CPACK_COBBLE_ARCHITECTURE})
  file(RENAME ${lib}/lua ${lib}/${CPACK_COBBLE_ARCHITECTURE}/lua)
endif()

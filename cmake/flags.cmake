if(COBBLE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# The flags of every target built from src/.
function(cobble_source_flags target)
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  if(NOT MSVC)
    # A fused multiply-add rounds differently, and results must match on every platform.
    target_compile_options(${target} PRIVATE -ffp-contract=off)
    if(COBBLE_STRICT)
      target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Werror)
    endif()
  endif()
endfunction()

# Warnings, hardening and sanitizers.

set(TEST_WARNINGS -Wall -Wextra)
if(SANDTRAIL_WERROR)
  list(APPEND TEST_WARNINGS -Werror)
endif()
set(SOURCE_WARNINGS ${TEST_WARNINGS} -Wconversion -Wshadow -Wformat=2 -Wno-format-nonliteral -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>
    $<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>)

if(SANDTRAIL_SANITIZE)
  # Without no-recover, Criterion reports a test with undefined behaviour as passed.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1 -O1
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
else()
  add_compile_options($<$<CONFIG:Release>:-D_FORTIFY_SOURCE=2>)
  # Parsers call into base/ for every field, so inlining across files matters.
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ${SANDTRAIL_LTO})
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    add_compile_options(--param=inline-unit-growth=80 --param=max-inline-insns-auto=30
                        --param=early-inlining-insns=14)
  endif()
endif()

add_compile_options(-fPIE -fno-plt -fstack-protector-strong -fstack-clash-protection)
add_link_options(-pie LINKER:-z,relro,-z,now,-z,noexecstack)

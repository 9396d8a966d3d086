# Builds every file under the given folders into the binary, as the table of base/asset.h.
function(sandtrail_embed output_variable)
  list(TRANSFORM ARGN APPEND "/*" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  list(SORT paths)
  set(contents "")
  set(rows "")
  set(number 0)
  foreach(path IN LISTS paths)
    math(EXPR number "${number} + 1")
    string(APPEND contents ".Lpath${number}: .asciz \"${path}\"\n"
           ".Lstart${number}: .incbin \"${PROJECT_SOURCE_DIR}/${path}\"\n"
           ".Lend${number}: .byte 0\n")
    string(APPEND rows ".dc.a .Lpath${number}, .Lstart${number}, .Lend${number}\n")
  endforeach()

  set(source ${PROJECT_BINARY_DIR}/assets.s)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
.section .rodata
@contents@
.section .data.rel.ro,"aw"
.balign 8
.globl asset_table
asset_table:
@rows@
.dc.a 0, 0, 0
.section .note.GNU-stack,"",%progbits
]])
  list(TRANSFORM paths PREPEND ${PROJECT_SOURCE_DIR}/)
  # The C compiler's flags reach the assembler too, and clang would warn of each one.
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}"
                              COMPILE_OPTIONS -Wno-unused-command-line-argument)
  set(${output_variable} ${source} PARENT_SCOPE)
endfunction()

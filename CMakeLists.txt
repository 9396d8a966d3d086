cmake_minimum_required(VERSION 3.25)
project(sandtrail VERSION 0.3.1 LANGUAGES C CXX ASM
        DESCRIPTION "Forensic analyser for incidents in which an AI agent leaves its sandbox")

option(SANDTRAIL_TESTS "Build the Criterion tests" OFF)
option(SANDTRAIL_SANITIZE "Build with ASan and UBSan" OFF)
option(SANDTRAIL_FUZZ "Build the fuzzer; needs clang and SANDTRAIL_SANITIZE" OFF)
option(SANDTRAIL_LTO "Optimise across files; off, linking is much quicker" ON)
option(SANDTRAIL_WERROR "Make warnings errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_CXX_FLAGS_RELEASE -O2)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/flags.cmake)
include(cmake/assets.cmake)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET sqlite3 libzstd libarchive zlib jansson
                  yaml-0.1 libpcre2-8 libcrypto libcurl libxxhash)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS base/*.c base/*.cpp model/*.c store/*.c detect/*.c
     ingest/*.c correlate/*.c report/*.c pipeline/*.c)
sandtrail_embed(asset_source rulesets report/assets)
add_library(core OBJECT ${core_sources} ${asset_source})
target_include_directories(core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(core PUBLIC _GNU_SOURCE SANDTRAIL_VERSION="${PROJECT_VERSION}")
target_link_libraries(core PUBLIC PkgConfig::LIBRARIES simdjson::simdjson Threads::Threads m)
target_compile_options(core PRIVATE ${SOURCE_WARNINGS})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(sandtrail ${cli_sources})
target_link_libraries(sandtrail PRIVATE core)
target_compile_options(sandtrail PRIVATE ${SOURCE_WARNINGS})

if(SANDTRAIL_TESTS)
  pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*_test.c tests/support/*.c)
  add_executable(sandtrail-tests ${test_sources} tests/fuzz/targets.c)
  target_link_libraries(sandtrail-tests PRIVATE core PkgConfig::CRITERION)
  # Link-time optimisation would silently drop Criterion's parameterised tests.
  target_compile_options(sandtrail-tests PRIVATE ${TEST_WARNINGS} -fno-lto)
  target_compile_definitions(sandtrail-tests PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}"
                             SANDTRAIL_BINARY="$<TARGET_FILE:sandtrail>"
                             SANITIZED=$<BOOL:${SANDTRAIL_SANITIZE}>)
  add_dependencies(sandtrail-tests sandtrail)
endif()

if(SANDTRAIL_FUZZ)
  # The parsers compare words with memcmp, which the fuzzer watches by itself.
  target_compile_options(core PRIVATE $<$<COMPILE_LANGUAGE:C>:-fsanitize=fuzzer-no-link
                         -fno-sanitize-coverage=trace-cmp>)
  add_executable(sandtrail-fuzz tests/fuzz/fuzzer.c tests/fuzz/targets.c)
  target_link_libraries(sandtrail-fuzz PRIVATE core)
  target_link_options(sandtrail-fuzz PRIVATE -fsanitize=fuzzer)
endif()

include(cmake/package.cmake)

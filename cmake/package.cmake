# What `cmake --install` and the .deb hold. The rules are built into the binary.
include(GNUInstallDirs)

# The manual page and the completions come from --help, so that they cannot fall behind it.
set(generated ${PROJECT_BINARY_DIR}/generated)
install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/packaging/from-help\"
              \"$<TARGET_FILE:sandtrail>\" \"${generated}\" COMMAND_ERROR_IS_FATAL ANY)")

install(TARGETS sandtrail)
install(FILES ${generated}/sandtrail.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/sandtrail.bash RENAME sandtrail
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY schema samples DESTINATION ${CMAKE_INSTALL_DATADIR}/sandtrail)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The sandtrail maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
include(CPack)

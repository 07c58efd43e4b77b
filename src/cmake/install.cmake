# The installed package. Every path in it is relative, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/npc")

# Lets a target that is installed in `folder` find the shared libraries, wherever the package ends up.
function(npc_find_libraries_from target folder)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_libraries "${folder}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    if(APPLE)
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "@loader_path/${to_libraries}")
    else()
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}")
    endif()
  endif()
endfunction()

# Each library has its own targets file, which is loaded only when its component is asked for.
function(npc_install_library target name)
  npc_find_libraries_from(${target} "${CMAKE_INSTALL_FULL_LIBDIR}")
  install(TARGETS ${target} EXPORT ${name}-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT ${name}-targets NAMESPACE npc:: DESTINATION "${package_folder}")
endfunction()

npc_install_library(npc npc)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/npc" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
        PATTERN io EXCLUDE PATTERN bake.hpp EXCLUDE PATTERN npc.h EXCLUDE PATTERN c EXCLUDE)

if(TARGET npc_io)
  npc_install_library(npc_io io)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/npc/io" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/npc")
  install(FILES "${PROJECT_SOURCE_DIR}/docs/scene.schema.json" DESTINATION "${CMAKE_INSTALL_DATADIR}/npc")
endif()

if(TARGET npc_bake)
  npc_install_library(npc_bake bake)
  install(FILES "${PROJECT_SOURCE_DIR}/include/npc/bake.hpp" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/npc")
endif()

if(TARGET npc_c)
  npc_install_library(npc_c c)
  install(FILES "${PROJECT_SOURCE_DIR}/include/npc/npc.h" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/npc")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/npc/c" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/npc")
  install(FILES "${PROJECT_SOURCE_DIR}/src/bindings/api.json" DESTINATION "${CMAKE_INSTALL_DATADIR}/npc")
  file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
  file(RELATIVE_PATH pc_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file("${PROJECT_SOURCE_DIR}/src/bindings/c/npc.pc.in" npc.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/npc.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

if(TARGET npc-sim)
  npc_find_libraries_from(npc-sim "${CMAKE_INSTALL_FULL_BINDIR}")
  install(TARGETS npc-sim)
endif()

get_target_property(library_type npc TYPE)
configure_file("${CMAKE_CURRENT_LIST_DIR}/npc-config.cmake.in" npc-config.cmake @ONLY)
write_basic_package_version_file(npc-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/npc-config.cmake" "${CMAKE_CURRENT_BINARY_DIR}/npc-config-version.cmake"
              "${CMAKE_CURRENT_LIST_DIR}/find-library.cmake"
        DESTINATION "${package_folder}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}")

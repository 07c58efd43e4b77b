# Configures the game against a prefix laid out as vcpkg's are, and reads what it would link.
set(prefix "${WORK}/prefix")
file(REMOVE_RECURSE "${WORK}")
foreach(file include/zstd.h include/recastnavigation/Recast.h include/tiny_obj_loader.h
             lib/libRecast.a lib/libzstd_static.a lib/libtinyobjloader.a
             debug/lib/libRecast-d.a debug/lib/libzstd_static.a debug/lib/libtinyobjloader.a)
  file(WRITE "${prefix}/${file}" "")
endforeach()

# A definition shows that the package's target was used, and not just its files.
function(write_package package target release debug)
  file(WRITE "${prefix}/share/${package}/${package}-config.cmake" "
    add_library(${target} STATIC IMPORTED)
    set_target_properties(${target} PROPERTIES IMPORTED_CONFIGURATIONS \"DEBUG;RELEASE\"
      IMPORTED_LOCATION_RELEASE \"${prefix}/lib/lib${release}.a\"
      IMPORTED_LOCATION_DEBUG \"${prefix}/debug/lib/lib${debug}.a\"
      INTERFACE_COMPILE_DEFINITIONS FROM_PACKAGE_${package})")
endfunction()

function(expect_build folder type wanted unwanted)
  execute_process(COMMAND "${CMAKE_COMMAND}" -S "${SOURCE}/tests/package/game" -B "${WORK}/${folder}" -G "${GENERATOR}"
                          "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DNPC_FOLDER=${SOURCE}" -DNPC_REQUIRE_ALL=ON
                          "-DCMAKE_PREFIX_PATH=${prefix}/debug;${prefix};${PREFIXES}" -DCMAKE_BUILD_TYPE=${type} ${ARGN}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB_RECURSE scripts "${WORK}/${folder}/build.ninja" "${WORK}/${folder}/link.txt" "${WORK}/${folder}/flags.make")
  set(commands "")
  foreach(script IN LISTS scripts)
    file(READ "${script}" text)
    string(APPEND commands "${text}")
  endforeach()
  foreach(word IN LISTS wanted)
    if(NOT commands MATCHES "${word}")
      message(SEND_ERROR "A ${type} build from ${folder} lacks ${word}")
    endif()
  endforeach()
  if(commands MATCHES "${unwanted}")
    message(SEND_ERROR "A ${type} build from ${folder} has ${CMAKE_MATCH_0}")
  endif()
endfunction()

set(release prefix/lib/libRecast.a prefix/lib/libzstd_static.a prefix/lib/libtinyobjloader.a NPC_HAS_TILED)
set(debug debug/lib/libRecast-d.a debug/lib/libzstd_static.a debug/lib/libtinyobjloader.a NPC_HAS_TILED)
set(packages recastnavigation zstd tinyobjloader)

list(TRANSFORM packages REPLACE "(.+)" "-DCMAKE_DISABLE_FIND_PACKAGE_\\1=ON" OUTPUT_VARIABLE without_packages)
expect_build(files Debug "${debug}" "prefix/lib/lib" ${without_packages})
expect_build(files Release "${release}" "prefix/debug/lib/lib")

write_package(recastnavigation RecastNavigation::Recast Recast Recast-d)
write_package(zstd zstd::libzstd_static zstd_static zstd_static)
write_package(tinyobjloader tinyobjloader::tinyobjloader tinyobjloader tinyobjloader)
list(TRANSFORM packages PREPEND FROM_PACKAGE_)
expect_build(packages Debug "${debug};${packages}" "prefix/lib/lib")
expect_build(packages Release "${release};${packages}" "prefix/debug/lib/lib")

# A tree that works wherever it is moved: bin, include, lib and share/readpath. The folders are
# fixed, since the program finds its plots and recorded runs from its own place.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
include(CMakePackageConfigHelpers)

set(private_libraries lib/readpath)
set(package_folder lib/cmake/readpath)

# Our archives need the very fmt and Google Benchmark that they were compiled against, so those
# are installed beside them, and a user's project has nothing to look for. Sets `result` to what
# stands for `library` in the installed package.
function(readpath_bundle library result)
  get_target_property(type ${library} TYPE)
  if(type STREQUAL INTERFACE_LIBRARY)
    set(${result} "" PARENT_SCOPE)
    return()
  endif()
  string(REGEX REPLACE "^.*::" "" stem ${library})
  set(name lib${stem}.a)
  set(names ${name})
  if(type STREQUAL SHARED_LIBRARY)
    set(name lib${stem}.so)
    set(names ${name} $<TARGET_SONAME_FILE_NAME:${library}>)
  endif()
  get_property(bundled GLOBAL PROPERTY readpath_bundled)
  if(NOT library IN_LIST bundled)
    set_property(GLOBAL APPEND PROPERTY readpath_bundled ${library})
    foreach(copy IN LISTS names)
      install(FILES $<TARGET_FILE:${library}> DESTINATION ${private_libraries} RENAME ${copy})
    endforeach()
  endif()
  set(${result} $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${private_libraries}/${name}> PARENT_SCOPE)
endfunction()

# Installs `target` and all that it links.
function(readpath_export target)
  get_property(exported TARGET ${target} PROPERTY EXPORT_NAME SET)
  if(exported)
    return()
  endif()
  string(REPLACE readpath_ "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT readpath ARCHIVE DESTINATION lib)

  get_property(links TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  set(new_links "")
  foreach(link IN LISTS links)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" library "${link}")
    if(library MATCHES "^readpath_")
      readpath_export(${library})
    elseif(TARGET "${library}" AND NOT library MATCHES "^(CUDA|Threads)::")
      readpath_bundle(${library} installed)
      set(link $<BUILD_INTERFACE:${link}> ${installed})
    endif()
    list(APPEND new_links ${link})
  endforeach()
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${new_links})
endfunction()

readpath_export(readpath_table)
set(headers readpath/table.cuh readpath/fallback.cuh) # those that the manual shows
if(READPATH_HARNESS)
  readpath_export(readpath_harness)
  list(APPEND headers readpath/benchmark.cuh)
  # To install the built program itself, CMake would pad its RUNPATH with empty entries, and those
  # make the loader search the current folder.
  add_executable(readpath_installed)
  target_link_libraries(readpath_installed PRIVATE readpath_main)
  set_target_properties(readpath_installed PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/to-install
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../${private_libraries}"
    INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(readpath readpath_installed)
  # It gets its name only now: Ninja would take a second file of that name for the target.
  install(PROGRAMS $<TARGET_FILE:readpath_installed> DESTINATION bin RENAME readpath)
  if(SKBUILD)
    install(PROGRAMS scripts/readpath-slurm DESTINATION ${SKBUILD_SCRIPTS_DIR})
  else()
    install(PROGRAMS scripts/readpath-slurm DESTINATION bin)
  endif()
  install(DIRECTORY plots results programs/ptx/ncu DESTINATION share/readpath PATTERN __pycache__ EXCLUDE)
  install(FILES programs/output/scan/scan.schema.json DESTINATION share/readpath)
  install(DIRECTORY programs/patch programs/python DESTINATION share/readpath/programs
    FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
endif()
install(CODE "set(readpath_headers ${headers})")
install(SCRIPT cmake/InstallHeaders.cmake)
install(FILES LICENSE DESTINATION share/doc/readpath)
install(DIRECTORY docs/ DESTINATION share/doc/readpath)

install(EXPORT readpath NAMESPACE readpath:: FILE readpathTargets.cmake
  DESTINATION ${package_folder})
configure_file(cmake/readpathConfig.cmake.in readpathConfig.cmake @ONLY)
write_basic_package_version_file(readpathConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/readpathConfig.cmake
  ${PROJECT_BINARY_DIR}/readpathConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME readpath-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
include(CPack)

# How a library is got: from the system, from what the scripts put into .deps, or by download.
include(FetchContent)  # for its options, which people expect to work

set(READPATH_DEPS ${PROJECT_SOURCE_DIR}/.deps)
# A line for each library that could not be got: its names for CMake, apt, dnf and conda. The
# scripts read it, and try those.
set(READPATH_MISSING_FILE ${PROJECT_BINARY_DIR}/missing-libraries)
file(REMOVE ${READPATH_MISSING_FILE})

macro(readpath_find_package)
  find_package(${ARGV} CONFIG QUIET HINTS ${READPATH_DEPS}/conda ${READPATH_DEPS}/usr)
endmacro()

# Unpacks the archive's one folder as `folder`, or does nothing. FetchContent cannot be used, as it
# ends the configuration when a download fails.
function(readpath_download url sha256 folder)
  get_property(offline GLOBAL PROPERTY readpath_offline)
  if(offline OR FETCHCONTENT_FULLY_DISCONNECTED OR "$ENV{READPATH_NO_DOWNLOAD}")
    return()
  endif()
  set(draft ${folder}.draft)
  file(REMOVE_RECURSE ${draft})
  message(NOTICE "Downloading ${url}")
  file(DOWNLOAD ${url} ${draft}/archive STATUS status TIMEOUT 30 TLS_VERIFY ON)
  list(POP_FRONT status failed)
  if(failed)
    message(NOTICE "Could not download ${url}: ${status}")
    set_property(GLOBAL PROPERTY readpath_offline ON)  # one time-out is enough
  else()
    file(SHA256 ${draft}/archive actual)
    if(actual STREQUAL sha256)
      file(ARCHIVE_EXTRACT INPUT ${draft}/archive DESTINATION ${draft}/unpacked)
      file(GLOB unpacked ${draft}/unpacked/*)
      file(RENAME ${unpacked} ${folder})
    else()
      message(NOTICE "Could not download ${url}: what came has the wrong checksum")
    endif()
  endif()
  file(REMOVE_RECURSE ${draft})
endfunction()

# Defines TARGET, or adds the package to READPATH_MISSING_FILE. OFF names its options to turn off.
function(readpath_dependency package)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;AT_LEAST;APT;DNF;CONDA;URL;SHA256" "OFF")
  if(NOT TARGET ${arg_TARGET} AND NOT READPATH_FROM_SOURCE)
    readpath_find_package(${package} ${arg_AT_LEAST})
  endif()
  if(TARGET ${arg_TARGET})
    return()
  endif()

  string(TOLOWER ${package} name)
  string(TOUPPER ${package} upper)
  set(source ${FETCHCONTENT_SOURCE_DIR_${upper}})
  if(${package}_FOUND)
    # Only a part is installed, such as GoogleTest without gMock, and a second copy would clash.
    unset(${package}_DIR CACHE)
    set(source "")
  elseif(NOT source AND EXISTS ${READPATH_DEPS}/src/${arg_APT})
    set(source ${READPATH_DEPS}/src/${arg_APT})
  elseif(NOT source)
    string(SUBSTRING ${arg_SHA256} 0 8 release)
    set(source ${FETCHCONTENT_BASE_DIR}/${name}-${release})
    if(NOT EXISTS ${source})
      readpath_download(${arg_URL} ${arg_SHA256} ${source})
    endif()
    if(NOT EXISTS ${source})
      set(source "")
    endif()
  endif()
  if(NOT source)
    file(APPEND ${READPATH_MISSING_FILE}
      "${package}>=${arg_AT_LEAST} ${arg_APT} ${arg_DNF} ${arg_CONDA}\n")
    return()
  endif()

  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # so that its option() calls keep what is set here
  foreach(option IN LISTS arg_OFF ITEMS BUILD_SHARED_LIBS)
    set(${option} OFF)
  endforeach()
  add_subdirectory(${source} ${FETCHCONTENT_BASE_DIR}/${name}-build EXCLUDE_FROM_ALL SYSTEM)
  if(PROJECT_IS_TOP_LEVEL AND NOT package STREQUAL GTest)
    file(GLOB licences LIST_DIRECTORIES false ${source}/LICENSE*)
    install(FILES ${licences} DESTINATION share/doc/readpath/licences/${name})
  endif()
endfunction()

# What to tell someone who runs CMake without the scripts; empty if nothing is missing.
function(readpath_missing_message result)
  set(${result} "" PARENT_SCOPE)
  if(EXISTS ${READPATH_MISSING_FILE})
    file(READ ${READPATH_MISSING_FILE} rows)
    string(REGEX REPLACE "[^ ]+ ([^ ]+) [^\n]*\n" " \\1" packages "${rows}")
    set(${result} "Libraries are missing, and could not be downloaded. scripts/run tries other \
ways to get them. Or, on Debian and Ubuntu:\n  sudo apt-get install${packages}" PARENT_SCOPE)
  endif()
endfunction()

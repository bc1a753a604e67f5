# The two ways to get readpath: from a git URL if one is given, else from an installed tree.
if(READPATH_URL)
  include(FetchContent)
  FetchContent_Declare(readpath GIT_REPOSITORY ${READPATH_URL} GIT_TAG ${READPATH_TAG})
  FetchContent_MakeAvailable(readpath)
  set_property(DIRECTORY ${readpath_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON)
else()
  find_package(readpath 0.1 REQUIRED)
endif()

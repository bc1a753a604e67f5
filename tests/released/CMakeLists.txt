# What 0.1.0 released must keep working. Never edit these sources or fixtures to make a test pass.

add_executable(resave resave.cpp)
target_link_libraries(resave PRIVATE readpath_model)
readpath_target_defaults(resave)

readpath_python_tests(released RESAVE=$<TARGET_FILE:resave> READPATH_CUDA=${READPATH_CUDA})

if(NOT READPATH_CUDA)
  readpath_skipped_test(released.cuda cpu "this build has no CUDA")
  return()
endif()

# Its examples and package users, unchanged.
foreach(user crc32 dequantize harness_user table_user)
  add_executable(released_${user} users/${user}.cu)
  readpath_target_defaults(released_${user})
  if(user STREQUAL table_user)
    target_link_libraries(released_${user} PRIVATE readpath::table)
  else()
    target_link_libraries(released_${user} PRIVATE readpath::harness)
    add_test(NAME released.lists.${user} COMMAND released_${user} list)
    set_tests_properties(released.lists.${user} PROPERTIES
      LABELS cpu PASS_REGULAR_EXPRESSION "/ldg/random")
  endif()
endforeach()

# `check` and `wheel` are stages of CI, as they build readpath anew.
foreach(request IN ITEMS "0.1;TRUE" "0.2;TRUE" "0.3;TRUE" "0.4;FALSE" "1.0;FALSE")
  list(POP_FRONT request version accepted)
  add_test(NAME package.asked_for_${version} COMMAND ${CMAKE_COMMAND} -DVERSION=${version}
    -DACCEPTED=${accepted} -DBUILD=${PROJECT_BINARY_DIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/version_test.cmake)
  set_tests_properties(package.asked_for_${version} PROPERTIES LABELS "cpu;toolchain")
endforeach()

add_subdirectory(python)

# Run at every build: cmake -DSOURCE_DIR=... -DOUTPUT=... [-DCOMMIT=...] -P BuildInfo.cmake
# Writes the source of build_commit(), touching it only when the commit has changed.
if(NOT COMMIT AND EXISTS ${SOURCE_DIR}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY ${SOURCE_DIR} OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_QUIET)
endif()
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT
  "namespace readpath {\nconst char* build_commit() { return \"${COMMIT}\"; }\n}\n")

readpath_library(readpath_ptx)
target_link_libraries(readpath_ptx PUBLIC readpath_system PRIVATE fmt::fmt)
set_source_files_properties(binaries/cuobjdump.cpp PROPERTIES COMPILE_DEFINITIONS
  "READPATH_TOOLKIT_BIN=\"$<IF:$<BOOL:${READPATH_CUDA}>,${CUDAToolkit_BIN_DIR},/usr/local/cuda/bin>\"")

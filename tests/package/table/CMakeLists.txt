cmake_minimum_required(VERSION 3.25)
project(table_user LANGUAGES CXX CUDA)

include(../get_readpath.cmake)

add_executable(table_user table_user.cu)
target_link_libraries(table_user PRIVATE readpath::table)

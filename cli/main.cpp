#include "commands.hpp"

int main(int argc, char** argv) { return readpath::cli::dispatch(argc, argv, {}); }

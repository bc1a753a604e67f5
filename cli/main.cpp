#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace readpath::cli;
  return dispatch(argc, argv, {show_command(), compare_command()});
}

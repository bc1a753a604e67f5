// `readpath try` with a GPU on which path global is twice as fast. No program loads its library.
#include "cli/program_commands/try.hpp"
#include "tests/programs/fake_bench.hpp"

int main(int argc, char** argv) {
  using namespace readpath;
  programs::Script script{.micros = {{"original", 8}, {"global:tab", 4}}};
  if (std::getenv("UNFAITHFUL") != nullptr) script.unfaithful = {"_Z4lookPKjPj"};
  const cli::TryParts parts{[&](int) { return fake_bench(script); }, [] { return "absent.so"; }};
  return cli::dispatch(argc, argv, {cli::try_command({argv, argv + argc}, parts)});
}

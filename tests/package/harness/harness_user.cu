// Links all of the harness, and has a case to list. examples/ has benchmarks that measure.
#include <readpath/benchmark.cuh>

int main(int argc, char** argv) {
  readpath::Benchmark<readpath::PathList<readpath::Ldg>> benchmark("lookup");
  benchmark.add(readpath::Pattern::random, {{"bytes", 4}},
                [](auto&) { return readpath::TrialFactory(); });
  return benchmark.run(argc, argv);
}

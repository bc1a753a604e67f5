// Kernels on which the cost model may be tuned, whose warps read one entry at a time.
#include "charges.cuh"
#include "fir.cuh"
#include "interpreter.cuh"
#include "matcher.cuh"

namespace readpath::real {

void add_fitted_by_warp(KernelLaunches& launches) {
  add_fir(launches);
  add_charges(launches);
  add_interpreter(launches);
  add_matcher(launches);
}

}  // namespace readpath::real

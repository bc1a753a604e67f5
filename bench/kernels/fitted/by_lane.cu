// Kernels on which the cost model may be tuned, whose lanes read different entries.
#include "aes.cuh"
#include "classifier.cuh"
#include "crc32.cuh"
#include "dfa.cuh"
#include "gemv.cuh"
#include "potential.cuh"
#include "skinning.cuh"
#include "tone.cuh"

namespace readpath::real {

void add_fitted_by_lane(KernelLaunches& launches) {
  add_aes(launches);
  add_gemv(launches);
  add_potential(launches);
  add_dfa(launches);
  add_crc32(launches);
  add_tone(launches);
  add_classifier(launches);
  add_skinning(launches);
}

}  // namespace readpath::real

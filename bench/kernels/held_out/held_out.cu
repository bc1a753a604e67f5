// SET ASIDE: these score the cost model. Tuning it on their times would make that score worthless.
#include "alignment.cuh"
#include "bonds.cuh"
#include "dedispersion.cuh"
#include "orders.cuh"
#include "routes.cuh"
#include "spectrum.cuh"

namespace readpath::real {

KernelLaunches held_out_launches() {
  KernelLaunches launches;
  add_alignment(launches);
  add_bonds(launches);
  add_dedispersion(launches);
  add_orders(launches);
  add_routes(launches);
  add_spectrum(launches);
  return launches;
}

}  // namespace readpath::real

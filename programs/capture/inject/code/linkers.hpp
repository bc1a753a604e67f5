// The driver's linker makes machine code without its PTX. So each link of the program is made a
// second time, with line information, which keeps it. The program gets its own result.
#pragma once

#include <map>
#include <memory>

#include "images.hpp"
#include "programs/capture/inject/cupti.hpp"

namespace readpath::capture {

/// Each call follows the program's, which has succeeded. A second link that fails is given up.
class Linkers {
 public:
  void create(const cuLinkCreate_v2_params& call);
  void add(const cuLinkAddData_v2_params& call);
  void add(const cuLinkAddFile_v2_params& call);
  void complete(const cuLinkComplete_params& call);
  void destroy(CUlinkState state);

  /// The second link's result, if this is the first's; else the same.
  std::shared_ptr<Image> with_ptx(std::shared_ptr<Image> image) const;

 private:
  template <class Step>
  void repeat(CUlinkState state, Step step);

  std::map<CUlinkState, CUlinkState> seconds_;
  std::map<std::uint64_t, std::shared_ptr<Image>> results_;  // by the id of the program's
};

}  // namespace readpath::capture

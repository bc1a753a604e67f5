// The reads that are of no table: of local memory, and of who knows what.
#pragma once

#include "programs/ptx/tables/uses.hpp"

namespace readpath::ptx {

/// `tables` are the kernel's.
Remarks remark_on_memory(const Module& module, const Flow& flow, const std::vector<Table>& tables);

}  // namespace readpath::ptx

#include "staging_code.hpp"

#include <fmt/format.h>

namespace readpath {
namespace {

constexpr const char* kWideCopy =
    "  for (int i = threadIdx.x; i < {chunks}; i += blockDim.x) staged[{first}i] = chunks[i];\n";

constexpr const char* kAsyncCopy = R"code(#if __CUDA_ARCH__ >= 800
  for (int i = threadIdx.x; i < {chunks}; i += blockDim.x) {{
    asm volatile("cp.async.{cache}.shared.global [%0], [%1], 16;" ::
                 "r"(unsigned(__cvta_generic_to_shared(&staged[{first}i]))), "l"(chunks + i));
  }}
  asm volatile("cp.async.wait_all;" ::: "memory");
)code";

constexpr const char* kBulkCopy = R"code(#if __CUDA_ARCH__ >= 900
  if (threadIdx.x == 0) {{  // one copy for the block; its barrier lies after the table
    const unsigned to = __cvta_generic_to_shared(table), bytes = 16 * {chunks};
    asm volatile("{{ .reg .pred done;\n"
                 "mbarrier.init.shared.b64 [%0], 1;\n"
                 "fence.proxy.async.shared::cta;\n"
                 "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %3;\n"
                 "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%1], [%2], %3, [%0];\n"
                 "waiting: mbarrier.try_wait.parity.shared.b64 done, [%0], 0;\n"
                 "@!done bra waiting; }}"
                 :: "r"(to + bytes), "r"(to), "l"(chunks), "r"(bytes) : "memory");
  }}
)code";

constexpr const char* kReplicatingCopy =
    R"code(  for (int i = threadIdx.x; i < {entries}; i += blockDim.x) {{
    const auto entry = source[i];
    uint4 copies = {{}};  // stored 16 bytes at a time, each lane starting on other banks
    for (int k = 0; k < 16; k += {slot}) memcpy((char*)&copies + k, &entry, sizeof(entry));
    for (int k = 0; k < {row}; ++k) staged[{first}{row} * i + (i + k) % {row}] = copies;
  }}
)code";

std::string plus(std::size_t first) { return first == 0 ? "" : fmt::format("{} + ", first); }

}  // namespace

std::string staging_code(Staging way, std::size_t first, std::size_t chunks) {
  std::string code = kWideCopy;
  if (way != Staging::wide) {
    code = (way == Staging::bulk ? kBulkCopy : kAsyncCopy) + ("#else\n" + code) + "#endif\n";
  }
  return "  const auto* chunks = reinterpret_cast<const uint4*>(source);\n" +
         fmt::format(fmt::runtime(code), fmt::arg("first", plus(first)), fmt::arg("chunks", chunks),
                     fmt::arg("cache", way == Staging::async ? "ca" : "cg"));
}

std::string replicating_code(std::size_t first, std::size_t entries, std::size_t slot_bytes) {
  return fmt::format(fmt::runtime(kReplicatingCopy), fmt::arg("first", plus(first)),
                     fmt::arg("entries", entries), fmt::arg("slot", slot_bytes),
                     fmt::arg("row", kWarpSize * slot_bytes / kChunkBytes));
}

}  // namespace readpath

// A kernel with one table of each kind, and times to judge it by.
#pragma once

#include "programs/plan/trials/reads.hpp"
#include "programs/plan/trials/variants.hpp"
#include "tests/programs/ptx/small_module.hpp"

namespace readpath::programs {

/// Reads T and U (constant), G (global), p (a pointer) and s (by value), and writes through q.
inline constexpr const char* kLookups = R"(
  .loc 1 20 0
  mov.u32 %r0, %tid.x; mul.wide.u32 %rd0, %r0, 4;
  .loc 1 31 0
  mov.u64 %rd1, T; add.s64 %rd2, %rd1, %rd0; ld.const.f32 %r1, [%rd2];
  .loc 1 32 0
  mov.u64 %rd3, U; add.s64 %rd4, %rd3, %rd0; ld.const.u8 %r2, [%rd4];
  mov.u64 %rd5, G; add.s64 %rd6, %rd5, %rd0; ld.global.f64 %rd20, [%rd6];
  ld.param.u64 %rd7, [p]; add.s64 %rd8, %rd7, %rd0; setp.eq.u32 %p0, %r1, 0;
  @!%p0 ld.global.u32 %r4, [%rd8+8];
  mov.u64 %rd9, s; add.s64 %rd10, %rd9, %rd0; ld.param.u32 %r5, [%rd10];
  ld.param.u64 %rd11, [q]; st.global.v2.u32 [%rd11], {%r1, %r2}; red.global.add.f32 [%rd11+8], %r4;
  ret;)";

struct Lookups : ptx::SmallModule {
  explicit Lookups(const std::string& source = "/src/crc.cu")
      : SmallModule(kLookups, ".file 1 \"" + source +
                                  "\"\n.const .align 4 .b8 T[1024]; .const .b8 U[255];\n"
                                  ".global .align 8 .b8 G[4096];"),
        tables(describe_tables(module, kernel)) {
    TableRecord& pointer = tables[index_of("p")];
    pointer.surveyed = true;
    pointer.reads = 1;
    pointer.first = 32;
    pointer.bytes = 512;
    facts.extents[index_of("p")] = {0x1000, pointer.first, pointer.bytes};
    facts.shared_limit = 200 << 10;
  }

  std::vector<ptx::Move> move(std::string_view table, Path path) const {
    return {{index_of(table), path}};
  }

  std::vector<TableRecord> tables;
  ptx::RunFacts facts;
};

inline VariantRecord timed(std::vector<ptx::Move> moves, double micros, double spread = 0.002) {
  const double ns = 1000 * micros;
  return {std::move(moves), {}, {ns, ns * (1 - spread), ns * (1 + spread)}};
}

}  // namespace readpath::programs

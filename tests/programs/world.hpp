// A captured program, a source and a GPU, all made up, for tests from a capture to a verdict.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "programs/capture/format/checksum.hpp"
#include "programs/capture/format/folder.hpp"
#include "programs/output/tried/tried.hpp"
#include "programs/plan/judge.hpp"
#include "system/private_folder.hpp"
#include "tests/programs/fake_bench.hpp"

namespace readpath::programs {

/// Its diff is a line for each change.
class FakeSource : public Source {
 public:
  std::map<Path, Placement::Kind> placements;  // by default, patched
  Placement::Kind second_copy = Placement::patched;
  std::map<std::string, Rebuilt> rebuilt;  // by the diff
  std::size_t described_table = SIZE_MAX;
  bool is_restrict = false;
  std::string bound;  // "n" is a launch's second argument

  std::vector<TableInSource> describe(const std::vector<TableUse>& uses) override {
    std::vector<TableInSource> tables(uses.size(), {"curve", 4, is_restrict, 0, bound});
    for (std::size_t i = 0; i < uses.size(); ++i) {
      if (uses[i].kernel->tables[uses[i].table].holder) tables[i] = {"lut", 4};
    }
    return tables;
  }
  std::optional<std::int64_t> evaluate(const TableUse&, const std::string& expression,
                                       const ArgumentBytes* arguments) override {
    if (expression == "n" && arguments != nullptr) return arguments->at(1).at(0);
    const int value = std::atoi(expression.c_str());
    return value != 0 ? std::optional(value) : std::nullopt;
  }
  std::vector<Draft> draft(const std::vector<std::vector<Change>>& lists) override {
    std::vector<Draft> drafts;
    for (const std::vector<Change>& changes : lists) {
      Draft& one = drafts.emplace_back();
      for (const Change& change : changes) {
        const ptx::Kernel& kernel = *change.use.kernel;
        if (change.cure.size() == 1) {
          one.diff += fmt::format("{}: {}\n", change.use.module->functions[kernel.function].name,
                                  kind_names(CureStep::kKindNames)[change.cure[0]]);
        }
        if (!change.cure.empty()) {
          one.placements.push_back({Placement::patched});
          continue;
        }
        const std::string line = fmt::format(
            "{}: {} to {}{}\n", change.use.module->functions[kernel.function].name,
            kernel.tables[change.use.table].name, change.bulk ? "bulk" : name_of(change.path),
            change.keeps_both ? ", both" : "");
        const Placement::Kind kind = change.keeps_both ? second_copy
                                     : change.use.table == described_table
                                         ? Placement::described
                                         : placements[change.path];
        one.placements.push_back({kind, "a macro hides it", line});
        if (kind == Placement::patched) one.diff += line;
      }
    }
    return drafts;
  }
  std::optional<Rebuilt> rebuild(const TableUse&, const Draft& one) override {
    return rebuilt.contains(one.diff) ? std::optional(rebuilt[one.diff]) : std::nullopt;
  }
  std::string missing_parser() override { return ""; }
};

/// Reads of a kernel's body, at an index of 8 bits. The pointer is its argument p.
inline std::string read_of(const std::string& symbol, const char* space = "const") {
  return fmt::format(
      "{{ .reg .b64 a, b; .reg .b32 v; mov.u64 a, {}; add.s64 b, a, %masked; "
      "ld.{}.u32 v, [b]; }}\n",
      symbol, space);
}
inline std::string pointer_read(const char* offset = "%masked") {
  return fmt::format(
      "{{ .reg .b64 a, b; .reg .b32 v; ld.param.u64 a, [p]; add.s64 b, a, {}; "
      "ld.global.u32 v, [b]; }}\n",
      offset);
}

class World : public ::testing::Test {
 protected:
  World() { script_.log = folder_.path() / "log"; }

  /// With ten launches, for which the second stands.
  capture::Kernel& add_kernel(const std::string& name, const std::string& body,
                              double micros = 100) {
    ptx_ += fmt::format(
        ".visible .entry {}(.param .u64 p) {{\n.reg .b32 %r<2>; .reg .b64 %masked, %any;\n.loc 1 7 "
        "0\n"
        "mov.u32 %r0, %clock; and.b32 %r1, %r0, 255; mul.wide.u32 %masked, %r1, 4;\n"
        "mul.wide.u32 %any, %r0, 4;\n{}ret;\n}}\n",
        name, body);
    capture::Kernel& kernel = capture_.kernels.emplace_back(capture::Kernel{
        .name = name,
        .image = 1,
        .habits = {.known = true, .most_threads = 256, .rooms = {{0, 0, 1024, 1024}}}});
    add_launches(kernel, 2, 10, micros);
    return kernel;
  }

  void add_launches(capture::Kernel& kernel, std::uint64_t number, std::uint64_t count,
                    double micros) {
    const double ns = 1000 * micros * static_cast<double>(count);
    kernel.launches.push_back({.number = number,
                               .shape = {{64, 1, 1}, {256, 1, 1}},
                               .arguments = {{0, 0x10, 0, 0, 0, 0, 0, 0}, {200}},
                               .memory = 1,
                               .count = count,
                               .time_ns = ns});
    kernel.launch_count += count;
    kernel.time_ns += ns;
    script_.micros[fmt::format("{}#{}/original", kernel.name, number)] = micros;
  }

  void assume(const std::string& text) { inquiry_.assumptions.push_back(parse_assumption(text)); }

  /// Returns the first kernel's record.
  const KernelRecord& judged() {
    const std::uint64_t ptx = capture::checksum(ptx_);
    capture::write_file(capture::ptx_file(folder_.path(), ptx), ptx_);
    capture_.time_ns = 0;
    for (capture::Kernel& kernel : capture_.kernels) {
      kernel.ptx = ptx;
      capture_.time_ns += kernel.time_ns;
    }
    inquiry_.folder = folder_.path();
    CodeShelf shelf(folder_.path());
    auto [record, run] = judge(capture_, inquiry_, shelf, fake_bench(script_), source_);
    record_ = std::move(record);
    run_ = std::move(run);
    return record_.kernels.at(0);
  }

  const PrivateFolder folder_;
  std::string ptx_ =
      ".version 8.0\n.target sm_80\n.address_size 64\n.file 1 \"/src/crc.cu\"\n"
      ".const .align 4 .b8 T[1024]; .const .align 4 .b8 U[1024]; .global .align 4 .b8 G[1024];\n";
  capture::Capture capture_{
      .memory = {{1, {{.address = 0x1000, .bytes = 1024, .checksum_after = 1}}}}};
  Script script_;
  FakeSource source_;
  Inquiry inquiry_;
  Record record_;
  readpath::Run run_;
};

}  // namespace readpath::programs

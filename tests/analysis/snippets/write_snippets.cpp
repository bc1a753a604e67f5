// usage: write_snippets FILE     Writes snippets, each in a namespace of its own and with a test.
#include <fstream>
#include <sstream>
#include <vector>

#include <fmt/format.h>

#include <readpath/analysis/advice.hpp>
#include <readpath/analysis/snippet.hpp>

namespace {

using readpath::Path;
using readpath::Pattern;

struct Case {
  Path path;
  std::string element;
  std::int64_t entries;
  int block = 256;
  Pattern pattern = Pattern::random;
  std::size_t member_bytes = 0;
  std::optional<std::int64_t> shared_budget;
  std::int64_t chained_reads = 1;
};

// Each path gets each width and each shape of loop once.
std::vector<Case> cases() {
  std::vector<Case> all;
  for (const Path path : readpath::kAllPaths) {
    const auto add = [&](const char* element, Pattern pattern, std::size_t member_bytes = 0) {
      const auto held = readpath::kRegisterBytes / readpath::parse_element(element).bytes;
      all.push_back({path, element, path == Path::registers ? static_cast<std::int64_t>(held) : 27,
                     all.size() % 2 == 0 ? 1024 : 96, pattern, member_bytes});
    };
    add("u8", Pattern::random);
    add("f16", Pattern::linear);
    add(path == Path::constant ? "f32" : "__half2", Pattern::sequential);
    add("float3", Pattern::fixed);
    add("float4", Pattern::random);
    add("b16", Pattern::random, 2);
  }
  for (const char* element :
       {"i8", "bf16", "unsigned int", "uchar4", "i64", "double3", "__half2", "__nv_bfloat162", "b7",
        "std::uint64_t", "__nv_fp8_e4m3", "complex64"}) {
    all.push_back({Path::ldg, element, 1});
  }
  // At and near the limits, and on both sides of the opt-in for shared memory.
  all.insert(all.end(), {{Path::constant, "f32", 14000},
                         {Path::param, "f32", 8000},
                         {Path::shared, "f32", 12288},
                         {Path::shared, "u8", 40001, 128, Pattern::random, 0, 100},
                         {Path::shared, "u8", 49153, 1024},
                         {Path::shared, "b40", 1000, 64, Pattern::random, 12, 10001},
                         {Path::shared, "u16", 6001, 96, Pattern::random, 0, 100},
                         {Path::shared_replicated, "u16", 500},
                         {Path::shared_replicated, "f64", 99, 64, Pattern::random, 0, 100},
                         {Path::shuffle, "u32", 32, 32},
                         {Path::shuffle, "u8", 29, 64, Pattern::random, 0, {}, 3},
                         {Path::shared, "u8", 201, 64, Pattern::random, 0, {}, 3},
                         {Path::texture, "f64", 100003}});
  return all;
}

// The text without its includes, which go to the top of the file.
std::string body_of(const std::string& text, std::ostream& includes) {
  const std::size_t end = text.find("\n\n") + 1;
  includes << text.substr(0, end);
  return text.substr(end);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ostringstream includes;
  std::ostringstream tests;
  const readpath::Gpu hopper{.compute_capability = "9.0", .shared_bytes_per_block = 227 << 10};
  int number = 0;
  for (const Case& one : cases()) {
    const readpath::Question question{.access = {.element = readpath::parse_element(one.element),
                                                 .entries = one.entries,
                                                 .pattern = one.pattern,
                                                 .block = one.block,
                                                 .member_bytes = one.member_bytes},
                                      .element_name = one.element,
                                      .reads_per_thread = one.chained_reads,
                                      .dependent = one.chained_reads > 1,
                                      .shared_budget = one.shared_budget};
    const std::string name = fmt::format("{}_{}", name_of(one.path), number++);
    const std::string table = fmt::format(
        "{{{}, {}, {}, readpath::Pattern::{}, {}}}", one.entries, question.access.element.bytes,
        question.access.bytes_per_read(), name_of(one.pattern), one.chained_reads);
    tests << fmt::format("namespace {0} {{\n{1}}}\n", name,
                         body_of(snippet(one.path, question), includes));
    tests << fmt::format("TEST(Snippet, {0}) {{ check_library_form({0}::launch, {1}); }}\n", name,
                         table);
    if (one.path == Path::constant && one.entries > 100) continue;  // one unit holds 64 KiB
    tests << fmt::format("namespace plain_{0} {{\n{1}}}\n", name,
                         body_of(plain_snippet(one.path, question, hopper), includes));
    tests << fmt::format(
        "TEST(PlainSnippet, {0}) {{ check_plain_form(plain_{0}::upload, plain_{0}::launch, {1}); "
        "}}\n\n",
        name, table);
  }
  std::ofstream file(argv[1]);
  file << includes.str() << "#include \"check_snippet.cuh\"\n\n" << tests.str() << std::flush;
  return file ? 0 : 1;
}

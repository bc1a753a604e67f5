// `readpath try` with faults planted in its rewrites, each named by a word in $PLANT.
#include <cstdlib>

#include "cli/program_commands/try.hpp"

namespace {

using readpath::Path;
using readpath::ptx::Rewritten;

bool plants(const char* word) {
  const char* words = std::getenv("PLANT");
  return words != nullptr && std::string_view(words).find(word) != std::string_view::npos;
}

void insert_before(Rewritten& code, const char* instruction, const std::string& text) {
  code.ptx.insert(code.ptx.rfind(instruction), text);
}

// A minute's wait, so that it ends even if nobody stops it.
constexpr const char* kLongWait = R"({ .reg .b64 %from, %now; .reg .pred %early;
  mov.u64 %from, %globaltimer;
  planted: mov.u64 %now, %globaltimer; sub.u64 %now, %now, %from;
  setp.lt.u64 %early, %now, 60000000000; @%early bra planted; })";

Rewritten planted_rewrite(const readpath::ptx::Module& module, const readpath::ptx::Kernel& kernel,
                          const std::vector<readpath::ptx::Move>& moves,
                          const readpath::ptx::RunFacts* facts) {
  Rewritten code = rewrite(module, kernel, moves, facts);
  const Path path = moves[0].path;
  if (path == Path::ldg && plants("silent")) insert_before(code, "st.global", "ret; ");
  if (path == Path::texture && plants("unfilled")) code.fills.clear();
  if (path == Path::global && plants("crash")) insert_before(code, "ret;", "trap; ");
  if (path == Path::constant_indexed && plants("hang")) insert_before(code, "ret;", kLongWait);
  if (path == Path::shared && plants("newer")) code.ptx[code.ptx.find('.', 1) + 1] = '9';
  return code;
}

}  // namespace

int main(int argc, char** argv) {
  return readpath::cli::dispatch(
      argc, argv, {readpath::cli::try_command({argv, argv + argc}, planted_rewrite)});
}

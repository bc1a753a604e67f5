// `readpath try` with faults planted in its rewrites, each named by a word in $PLANT.
#include <cstdlib>

#include "cli/program_commands/try.hpp"

namespace {

using namespace readpath;
using namespace readpath::programs;

bool plants(const char* word) {
  const char* words = std::getenv("PLANT");
  return words != nullptr && std::string_view(words).find(word) != std::string_view::npos;
}

void insert_before(ptx::Rewritten& code, const char* instruction, const std::string& text) {
  code.ptx.insert(code.ptx.rfind(instruction), text);
}

// A minute's wait, so that it ends even if nobody stops it.
constexpr const char* kLongWait = R"({ .reg .b64 %from, %now; .reg .pred %early;
  mov.u64 %from, %globaltimer;
  planted: mov.u64 %now, %globaltimer; sub.u64 %now, %now, %from;
  setp.lt.u64 %early, %now, 60000000000; @%early bra planted; })";

std::vector<Form> planted(std::vector<Form> forms) {
  for (auto& [name, kind, code, path] : forms) {
    if (kind != Form::rewritten) continue;
    if (path == Path::ldg && plants("silent")) insert_before(code, "st.global", "ret; ");
    if (path == Path::texture && plants("unfilled")) code.fills.clear();
    if (path == Path::global && plants("crash")) insert_before(code, "ret;", "trap; ");
    if (path == Path::constant_indexed && plants("hang")) insert_before(code, "ret;", kLongWait);
    if (path == Path::shared && plants("newer")) code.ptx[code.ptx.find('.', 1) + 1] = '9';
  }
  return forms;
}

class Planting : public Replayer {
 public:
  explicit Planting(std::unique_ptr<Replayer> real) : real_(std::move(real)) {}

  Survey survey() override { return real_->survey(); }
  Baseline baseline() override { return real_->baseline(); }
  std::vector<Checked> check(const std::vector<Form>& forms) override {
    return real_->check(planted(forms));
  }
  Run time(const std::vector<Form>& forms, const Timing& timing) override {
    return real_->time(planted(forms), timing);
  }

 private:
  std::unique_ptr<Replayer> real_;
};

Bench planting_bench(int device) {
  const Bench real = gpu_bench(device);
  return {real.describe,
          [real](const auto&... arguments) {
            return std::make_unique<Planting>(real.open(arguments...));
          },
          real.scout};
}

}  // namespace

int main(int argc, char** argv) {
  return cli::dispatch(argc, argv, {cli::try_command({argv, argv + argc}, {planting_bench})});
}

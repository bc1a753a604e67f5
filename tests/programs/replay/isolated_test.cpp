#include "programs/replay/isolated.hpp"

#include <csignal>

#include <gmock/gmock.h>
#include <unistd.h>

#include <readpath/model/errors.hpp>

namespace readpath::cli {
namespace {

Ending second_step(const std::function<void()>& work, double seconds = 60) {
  return run_isolated([&](const BeginStep& begin_step) {
    begin_step("first", 60);
    begin_step("second step", seconds);
    work();
    return std::string(100'000, 'x');
  });
}

TEST(Isolated, HandsBackALongResult) {
  EXPECT_EQ(second_step([] {}).result, std::string(100'000, 'x'));
}

TEST(Isolated, BlamesTheStepThatThrowsDiesOrHangs) {
  const std::vector<std::pair<Ending, std::string>> endings = {
      {second_step([] { throw std::runtime_error("lost"); }), "lost"},
      {second_step([] { std::raise(SIGKILL); }), "it crashed"},
      {second_step([] { sleep(60); }, 0.05), "did not end"}};
  for (const auto& [ending, fault] : endings) {
    EXPECT_FALSE(ending.result);
    EXPECT_EQ(ending.step, "second step");
    EXPECT_THAT(ending.fault, ::testing::HasSubstr(fault));
  }
}

TEST(Isolated, LetsAMissingGpuEndTheCommand) {
  EXPECT_THROW(second_step([] { throw UnavailableError("no GPU"); }), UnavailableError);
}

}  // namespace
}  // namespace readpath::cli

#include "programs/replay/worker.hpp"

#include <csignal>

#include <gmock/gmock.h>
#include <unistd.h>

namespace readpath::programs {
namespace {

std::string misbehave(const std::string& request, const BeginStep& begin_step) {
  begin_step("first", 60);
  begin_step("second step", request == "hang" ? 0.05 : 60);
  if (request == "throw") throw std::runtime_error("lost");
  if (request == "die") std::raise(SIGKILL);
  if (request == "hang") sleep(60);
  if (request == "no GPU") throw UnavailableError(request);
  return request == "who" ? std::to_string(getpid()) : request;
}

TEST(Worker, AnswersLongRequestsOfAnyBytesFromOneChild) {
  Worker worker(misbehave);
  const std::string first = worker.ask("who");
  EXPECT_EQ(worker.ask(std::string(1'000'000, '\0')), std::string(1'000'000, '\0'));
  EXPECT_EQ(worker.ask("who"), first);
  EXPECT_NE(first, std::to_string(getpid()));
}

TEST(Worker, BlamesTheStepThatThrowsDiesOrHangsAndGoesOn) {
  Worker worker(misbehave);
  for (const auto& [request, cause] :
       {std::pair("throw", "lost"), {"die", "it crashed"}, {"hang", "did not end"}}) {
    try {
      ADD_FAILURE() << worker.ask(request);
    } catch (const ReplayFault& fault) {
      EXPECT_EQ(fault.step, "second step");
      EXPECT_THAT(fault.what(), ::testing::HasSubstr(cause));
    }
    EXPECT_EQ(worker.ask("again"), "again");
  }
}

TEST(Worker, LetsAMissingGpuEndTheCommand) {
  EXPECT_THROW(Worker(misbehave).ask("no GPU"), UnavailableError);
}

}  // namespace
}  // namespace readpath::programs

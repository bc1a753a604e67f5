#include "programs/plan/launches.hpp"

#include <gmock/gmock.h>

namespace readpath::tryout {
namespace {

using capture::Message;
using capture::Order;
using capture::Topic;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// One process of a program, which asks only when the last order says so.
class ChoiceOfLaunches : public ::testing::Test {
 protected:
  void launch(const std::string& name, std::uint32_t blocks, const std::string& obstacle = "") {
    auto& [count, order] = watches_.try_emplace(name, 0, Order{.next_launch = 1}).first->second;
    Message message{Topic::launch, name, 1, 90, obstacle, {0, ++count, {blocks, 1, 1}, {32, 1, 1}}};
    if (count < order.next_launch && message.snapshot.threads() < order.next_threads) return;
    ++questions_;
    order = chooser().answer(message);
    if (order.snapshot == 0) return;
    message.topic = Topic::snapshot;
    message.snapshot.id = order.snapshot;
    message.snapshot.blocks = {{capture::BlockKind::symbol, "T", 0, 100, contents_}};
    chooser().answer(message);
  }

  LaunchChooser& chooser() {
    const auto inspect = [](const Message& message) {
      return Prospect{.reason = message.kernel == "plain" ? "it reads no table" : "",
                      .only_pointers = message.kernel.starts_with("stream")};
    };
    if (!chooser_)
      chooser_.emplace(limits_, inspect, [this](auto id) { discarded_.push_back(id); });
    return *chooser_;
  }

  capture::Kernel kernel(const std::string& name) {
    const capture::Capture all = chooser().capture();
    return all.kernels.at(std::ranges::find(all.kernels, name, &capture::Kernel::name) -
                          all.kernels.begin());
  }

  CaptureLimits limits_;
  std::uint64_t contents_ = 1;
  int questions_ = 0;
  std::vector<std::uint64_t> discarded_;
  std::map<std::string, std::pair<std::uint64_t, Order>> watches_;
  std::optional<LaunchChooser> chooser_;
};

TEST_F(ChoiceOfLaunches, TakesAnOnlyLaunch) {
  launch("k", 8);
  EXPECT_EQ(kernel("k").snapshot.launch, 1);
  EXPECT_EQ(kernel("k").reason, "");
}

TEST_F(ChoiceOfLaunches, PassesTheWarmUpAndThenStopsAsking) {
  for (int i = 0; i < 100; ++i) launch("k", 8);
  EXPECT_EQ(kernel("k").snapshot.launch, 2);
  EXPECT_THAT(discarded_, ElementsAre(1));
  EXPECT_EQ(questions_, 2);
}

TEST_F(ChoiceOfLaunches, PrefersAFarLargerLaunchAndNeverASmallerOne) {
  for (const int blocks : {1, 1, 1, 64, 64, 100}) launch("grows", blocks);
  for (const int blocks : {64, 8, 1, 64, 8}) launch("tree", blocks);
  EXPECT_EQ(kernel("grows").snapshot.launch, 4);
  EXPECT_EQ(kernel("tree").snapshot.launch, 4);
}

TEST_F(ChoiceOfLaunches, TakesTheLaunchThatIsAskedFor) {
  limits_.launch = 3;
  for (const int blocks : {64, 64, 1, 999}) launch("k", blocks);
  launch("rare", 1);
  EXPECT_EQ(kernel("k").snapshot.launch, 3);
  EXPECT_THAT(kernel("rare").reason, HasSubstr("--launch"));
}

TEST_F(ChoiceOfLaunches, WaitsForALaunchOutsideAGraph) {
  launch("k", 8, capture::kInGraph);
  EXPECT_EQ(kernel("k").reason, capture::kInGraph);
  launch("k", 8);
  EXPECT_EQ(kernel("k").snapshot.launch, 2);
}

TEST_F(ChoiceOfLaunches, KeepsRoomForKernelsThatDeclareTables) {
  limits_.kernels = 4;
  for (const char* name : {"plain", "stream1", "stream2", "stream3", "a", "b", "c"})
    launch(name, 1);
  EXPECT_EQ(kernel("plain").reason, "it reads no table");
  for (const char* name : {"stream2", "b"}) EXPECT_NE(kernel(name).snapshot.id, 0);
  for (const char* name : {"stream3", "c"})
    EXPECT_THAT(kernel(name).reason, HasSubstr("--max-kernels"));
}

TEST_F(ChoiceOfLaunches, HoldsTheCapOnBytes) {
  limits_.bytes = 250;
  for (const char* name : {"a", "b", "c", "a"}) launch(name, 1);
  EXPECT_EQ(kernel("a").snapshot.launch, 2);
  EXPECT_EQ(kernel("c").reason, capture::kPastByteCap);
}

TEST_F(ChoiceOfLaunches, NoticesARefill) {
  for (const char* name : {"same", "same", "refilled"}) launch(name, 1);
  contents_ = 2;
  launch("refilled", 1);
  EXPECT_THAT(kernel("same").refilled, ElementsAre());
  EXPECT_THAT(kernel("refilled").refilled, ElementsAre("T"));
}

TEST_F(ChoiceOfLaunches, AddsUpTheTimesOfAllProcesses) {
  launch("k", 1);
  for (int process = 0; process < 2; ++process) {
    chooser().answer({.topic = Topic::times, .times = {{"k", 3, 0, 10}, {"node", 1, 1, 30}}});
  }
  EXPECT_EQ(chooser().capture().time_ns, 80);
  EXPECT_EQ(chooser().capture().kernels[0].reason, capture::kInGraph);
  EXPECT_EQ(kernel("k").launches, 6);
  EXPECT_EQ(kernel("k").time_ns, 20);
}

}  // namespace
}  // namespace readpath::tryout

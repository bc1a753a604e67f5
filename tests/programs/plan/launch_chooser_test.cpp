#include "programs/plan/launches/launch_chooser.hpp"

#include <gmock/gmock.h>

namespace readpath::programs {
namespace {

using capture::Message;
using capture::Obstacle;
using capture::Order;
using capture::Topic;
using ::testing::ElementsAre;
using ::testing::Pair;

struct Call {
  std::string name;
  double micros = 100;
  std::uint32_t threads = 256;
  std::uint64_t argument = 0;
  Obstacle obstacle;
};

// One process of a program, which asks only when the injected library would.
class ChoiceOfLaunches : public ::testing::Test {
 protected:
  void launch(const Call& call, int times = 1) {
    for (int i = 0; i < times; ++i) launch_once(call);
  }

  capture::Kernel kernel(const std::string& name) {
    chooser().answer({.topic = Topic::news, .news = std::exchange(news_, {})});
    const capture::Capture all = chooser().capture();
    return all.kernels.at(std::ranges::find(all.kernels, name, &capture::Kernel::name) -
                          all.kernels.begin());
  }

  /// The number of each launch that was kept, and how many it stands for.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> kept(const std::string& name) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> all;
    for (const capture::Launch& one : kernel(name).launches)
      all.emplace_back(one.number, one.count);
    return all;
  }

  Order answer(const Message& message) { return chooser().answer(message); }

  CaptureLimits limits_;
  std::optional<std::vector<capture::Range>> scouted_;
  double seconds_per_snapshot_ = 0.01;
  capture::News news_;
  int questions_ = 0;
  std::set<std::uint64_t> on_disk_;  // each of 100 bytes

 private:
  struct Watch {
    std::uint64_t launches = 0;
    Order order = {.follow = true, .next_launch = 1};
    std::set<std::uint64_t> signatures;
  };

  void launch_once(const Call& call) {
    auto& [number, order, signatures] = watches_[call.name];
    const capture::Shape shape{{4096, 1, 1}, {call.threads, 1, 1}};
    const std::uint64_t signature = call.argument << 20 | call.threads << 8 | call.obstacle.kind;
    const bool is_new = signatures.size() < 64 && signatures.insert(signature).second;
    Message message{Topic::launch, call.name, 1, 90, call.obstacle, {++number, shape}, signature};
    if (order.follow && (is_new || signature == order.signature || number >= order.next_launch)) {
      ++questions_;
      message.news = std::exchange(news_, {});
      order = chooser().answer(message);
      message.memory = {order.memory, {{capture::BlockKind::symbol, "T", 0x100, 100}}};
    }
    news_.tallies.push_back({call.name, 1, shape, signatures.contains(signature) ? signature : 0,
                             message.memory.id, 1, 1000 * call.micros});
    if (message.memory.id == 0) return;
    on_disk_.insert(message.launch.memory = message.memory.id);
    message.topic = Topic::snapshot;
    message.seconds = seconds_per_snapshot_;
    message.news = std::exchange(news_, {});
    chooser().answer(message);
  }

  LaunchChooser& chooser() {
    const auto inspect = [](const Message& message) {
      return Prospect{.obstacle = {message.kernel == "plain" ? Obstacle::no_table : Obstacle::none},
                      .pointers = {{0, 0}}};
    };
    const auto scout = [this](const capture::Kernel&, const Message&) { return scouted_; };
    if (!chooser_)
      chooser_.emplace(limits_, inspect, scout, [this](auto id) { on_disk_.erase(id); });
    return *chooser_;
  }

  std::map<std::string, Watch> watches_;
  std::optional<LaunchChooser> chooser_;
};

TEST_F(ChoiceOfLaunches, TakesAllThatALaunchReachesOnlyIfScoutingFailsOrNeverEnds) {
  Message reach{.topic = Topic::reach, .kernel = "k", .image = 1, .untaken = {{0, 900}}};
  EXPECT_EQ(answer(reach).wanted, reach.untaken);
  scouted_ = {{{100, 200}}};
  reach.memory.id = 2;
  int rounds = 0;
  while (rounds < 100 && answer(reach).wanted == scouted_) ++rounds;
  EXPECT_EQ(rounds, 8);
  EXPECT_EQ(answer(reach).wanted, reach.untaken);
}

TEST_F(ChoiceOfLaunches, SaysHowLargeACapMustBe) {
  limits_.bytes = 1 << 20;
  launch({"heavy"});
  answer({.topic = Topic::snapshot,
          .kernel = "k",
          .image = 1,
          .obstacle = {Obstacle::byte_cap},
          .bytes_needed = 5 << 20});
  EXPECT_EQ(kernel("k").obstacle.kind, Obstacle::byte_cap);
  EXPECT_EQ(kernel("k").obstacle.detail, "6MiB");  // with the other's 100 bytes
}

TEST_F(ChoiceOfLaunches, PassesOverAWarmUpAndThenSeldomAsks) {
  launch({"k"}, 10'000);
  launch({"plain"}, 10'000);
  EXPECT_THAT(kept("k"), ElementsAre(Pair(2, 10'000)));
  EXPECT_EQ(kernel("plain").obstacle.kind, Obstacle::no_table);
  EXPECT_EQ(on_disk_.size(), 1);
  EXPECT_LT(questions_, 30);
}

TEST_F(ChoiceOfLaunches, KeepsEachShapeThatHoldsTimeTheWeightiestFirst) {
  launch({"k", 1, 32});
  launch({"k", 100, 1024}, 2);
  launch({"k", 100, 64}, 38);
  EXPECT_THAT(kept("k"), ElementsAre(Pair(4, 38), Pair(2, 2)));
  EXPECT_EQ(kernel("k").habits.most_threads, 1024);
}

TEST_F(ChoiceOfLaunches, TellsArgumentsApartOnlyWhereTheTimeFollowsThem) {
  for (std::uint64_t i = 0; i < 500; ++i) launch({"counts", 100, 256, i});
  for (const int n : {1, 10, 100, 1000})
    launch({"grows", 10.0 * n, 256, static_cast<std::uint64_t>(n)});
  EXPECT_THAT(kept("counts"), ElementsAre(Pair(::testing::Gt(1), 500)));
  EXPECT_THAT(kept("grows"), ElementsAre(Pair(4, 1), Pair(3, 1)));
}

TEST_F(ChoiceOfLaunches, ComesBackForAPhaseThatTakesFarLonger) {
  launch({"k", 10}, 100);
  launch({"k", 1000}, 100);
  EXPECT_THAT(kept("k"), ElementsAre(Pair(::testing::Gt(100), 100)));
}

TEST_F(ChoiceOfLaunches, GivesItsCapsToTheKernelsThatHoldTheTime) {
  limits_ = {.kernels = 2, .bytes = 400};
  for (int i = 0; i < 20; ++i)
    launch({"k" + std::to_string(i), i == 17 ? 5000.0 : i == 3 ? 900.0 : 3.0});
  EXPECT_THAT(kept("k17"), ElementsAre(Pair(1, 1)));
  EXPECT_THAT(kept("k3"), ElementsAre(Pair(1, 1)));
  EXPECT_TRUE(kernel("k0").obstacle.hides_an_answer());
  EXPECT_LE(on_disk_.size(), 4);
}

TEST_F(ChoiceOfLaunches, OnceSnapshotsHaveCostMuchTakesOnlyWhatIsSeenToMatter) {
  seconds_per_snapshot_ = 30;
  launch({"first", 1000});
  launch({"light", 1}, 5);
  launch({"heavy", 1000}, 5);
  EXPECT_EQ(kernel("light").obstacle.kind, Obstacle::kernel_cap);
  EXPECT_THAT(kept("heavy"), ElementsAre(Pair(2, 5)));
}

TEST_F(ChoiceOfLaunches, TakesTheLaunchThatIsAskedFor) {
  limits_.launch = 5;
  launch({"k"}, 9);
  launch({"short"}, 4);
  EXPECT_THAT(kept("k"), ElementsAre(Pair(5, 9)));
  EXPECT_EQ(kernel("short").obstacle.kind, Obstacle::other_launch);
}

TEST_F(ChoiceOfLaunches, WaitsForALaunchOutsideAGraph) {
  launch({.name = "k", .obstacle = {Obstacle::in_graph}});
  EXPECT_EQ(kernel("k").obstacle.kind, Obstacle::in_graph);
  launch({"k"});
  EXPECT_THAT(kept("k"), ElementsAre(Pair(2, 2)));
}

TEST_F(ChoiceOfLaunches, KeepsWhatHeldOverAllLaunches) {
  launch({"k"});
  news_.rooms = {{"k", 1, {0, 0, 64, 64}}, {"k", 1, {0, 0, 32, 48}}};
  news_.symbol_addresses = {0x100};
  capture::Habits habits = kernel("k").habits;
  EXPECT_EQ(habits.rooms.at(0).least_bytes, 32);
  EXPECT_THAT(habits.addressed, ElementsAre("T"));
  // A graph that was built by hand, whose arguments nobody saw.
  news_.tallies = {{"k", 0, {{1, 1, 1}, {8, 8, 1}, 512}, 0, 0, 1, 10, true, true}};
  habits = kernel("k").habits;
  EXPECT_EQ(
      std::tuple(habits.overlap, habits.flat_blocks, habits.most_shared_bytes, habits.rooms.size()),
      std::tuple(true, false, 512, 0));
}

}  // namespace
}  // namespace readpath::programs

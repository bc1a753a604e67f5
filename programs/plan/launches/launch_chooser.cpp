#include "launch_chooser.hpp"

#include <algorithm>

namespace readpath::programs {
namespace {

using capture::Message;
using capture::Obstacle;
using capture::Order;
using capture::Tally;

constexpr int kMostAttempts = 24;            // at snapshots of one kernel
constexpr std::size_t kMostSnapshots = 12;   // that one kernel keeps meanwhile
constexpr int kEagerAttempts = 8;            // at launches that differ only in their arguments,
constexpr double kEagerSecondsOfKernel = 1;  // while they take no longer than this
// For all kernels that are not yet seen to matter. Nearly every kernel reads through a pointer, so
// those that do no more get half.
constexpr double kEagerSeconds = 20;
constexpr double kShareThatMatters = 0.02;      // of the program's time
constexpr double kUncoveredThatMatters = 0.05;  // of the kernel's
// Each pointer or index that leads to another takes a round.
constexpr int kMostRoundsOfScouting = 8;
constexpr std::uint64_t kMebibyte = 1 << 20;

std::uint64_t bytes_of(const std::vector<Snapshot>& snapshots) {
  std::uint64_t bytes = 0;
  for (const Snapshot& snapshot : snapshots) bytes += snapshot.memory.bytes();
  return bytes;
}

Obstacle past_cap(std::uint64_t needed) {
  return {Obstacle::byte_cap, std::to_string((needed - 1) / kMebibyte + 1) + "MiB"};
}

}  // namespace

std::vector<Tally> LaunchChooser::Followed::uncovered() {
  std::vector<Tally> all;
  all.reserve(tallies.size());
  for (const auto& [key, tally] : tallies) all.push_back(tally);
  return attribute(snapshots, all);
}

Order LaunchChooser::answer(const Message& message) {
  take_news(message.news);
  switch (message.topic) {
    case capture::Topic::launch:
      return before_launch(message);
    case capture::Topic::reach:
      return {.wanted = wanted_by(message)};
    case capture::Topic::snapshot:
      keep_snapshot(message);
      break;
    case capture::Topic::news:
      break;
    case capture::Topic::failure:
      if (std::ranges::count(faults_, message.obstacle.detail) == 0) {
        faults_.push_back(message.obstacle.detail);
      }
      break;
  }
  return {};
}

// A graph's launches come with their names alone.
LaunchChooser::Followed& LaunchChooser::followed_of(const std::string& name, std::uint64_t image) {
  const auto namesake = kernels_.lower_bound({name, 0});
  if (image == 0 && namesake != kernels_.end() && namesake->first.first == name) {
    return namesake->second;
  }
  return kernels_.try_emplace({name, image}, Followed{{name, image}}).first->second;
}

void LaunchChooser::take_news(const capture::News& news) {
  for (const Tally& tally : news.tallies) {
    Followed& followed = followed_of(tally.kernel, tally.image);
    if (!followed.prospect) {
      followed.kernel.obstacle = {tally.in_graph ? Obstacle::in_graph : Obstacle::unseen_launch};
    }
    const auto [entry, is_new] = followed.tallies.try_emplace(tally.key(), tally);
    if (!is_new) {
      entry->second.count += tally.count;
      entry->second.ns += tally.ns;
      entry->second.overlap |= tally.overlap;
    }
    followed.kernel.launch_count += tally.count;
    followed.kernel.time_ns += tally.ns;
    time_ns_ += tally.ns;
  }
  for (const auto& [kernel, image, room] : news.rooms) {
    for (capture::Room& known : followed_of(kernel, image).kernel.habits.rooms) {
      if (known.argument != room.argument || known.offset != room.offset) continue;
      known.include(room.least_bytes, room.most_bytes);
    }
  }
  symbol_addresses_.insert(news.symbol_addresses.begin(), news.symbol_addresses.end());
}

Order LaunchChooser::before_launch(const Message& message) {
  Followed& followed = followed_of(message.kernel, message.image);
  capture::Kernel& kernel = followed.kernel;
  if (!followed.prospect || followed.prospect->lacks_image) {
    followed.prospect = inspect_(message);
    kernel.ptx = followed.prospect->ptx;
    kernel.obstacle = followed.prospect->obstacle;
    kernel.habits.rooms = followed.prospect->pointers;
  }
  const Prospect& prospect = *followed.prospect;
  kernel.built_at = std::max(kernel.built_at, message.built_at);
  followed.recorded_in_graph |= message.obstacle.kind == Obstacle::in_graph;
  if (prospect.lacks_image) {
    if (!std::exchange(followed.asked_for_image, true)) return {.send_image = true};
    kernel.obstacle = {Obstacle::capture_failed,
                       "its code could not be saved; choose another disk with --keep DIR"};
  }
  if (prospect.lacks_image || prospect.obstacle) return {};

  Order order{.follow = true, .pointers = prospect.pointers};
  if (!wants(followed, message, order)) return order;
  if (message.obstacle || !can_afford(followed)) {
    kernel.obstacle = message.obstacle ? message.obstacle : Obstacle{Obstacle::kernel_cap};
    return order;
  }
  ++followed.attempts;
  kernel.obstacle = {Obstacle::program_ended};
  order.memory = ++last_memory_;
  order.symbols = prospect.needs.symbols;
  order.addresses = prospect.needs.addresses;
  order.textures = prospect.needs.textures;
  order.most_bytes = bytes_left(followed);
  return order;
}

// Also tells the library when to ask again.
bool LaunchChooser::wants(Followed& followed, const Message& message, Order& order) const {
  const capture::Launch& launch = message.launch;
  const std::vector<Snapshot>& kept = followed.snapshots;
  if (limits_.launch != 0) {
    if (launch.number < limits_.launch) {
      order.next_launch = limits_.launch;
      followed.kernel.obstacle = {Obstacle::other_launch};
    }
    return launch.number == limits_.launch && kept.empty();
  }
  if (followed.attempts >= kMostAttempts) return false;
  order.next_launch = launch.number + (launch.number + 1) / 2;

  const auto family = launch.shape.family();
  double uncovered_ns = 0;
  double heaviest_ns = kUncoveredThatMatters * followed.kernel.time_ns;
  for (const Tally& tally : followed.uncovered()) {
    if (tally.shape.family() == family) uncovered_ns += tally.ns;
    if (tally.ns <= heaviest_ns || tally.signature == message.signature) continue;
    heaviest_ns = tally.ns;
    order.signature = tally.signature;
  }
  const bool has_failed_twice = kept.empty() && followed.attempts >= 2;
  const bool eager = followed.attempts < kEagerAttempts && followed.seconds < kEagerSecondsOfKernel;
  if (has_failed_twice && !eager) return false;
  const auto kin = std::ranges::count(
      kept, family, [](const Snapshot& one) { return one.launch.shape.family(); });
  const auto twin = std::ranges::find(kept, message.signature, &Snapshot::signature);
  const bool follows_warm_up = twin != kept.end() && twin->launch.number == 1 && launch.number > 1;
  return kin == 0 || follows_warm_up || (twin == kept.end() && eager) ||
         uncovered_ns > kUncoveredThatMatters * followed.kernel.time_ns;
}

bool LaunchChooser::can_afford(const Followed& followed) const {
  const bool only_pointers = followed.prospect && followed.prospect->only_pointers;
  return seconds_ < kEagerSeconds / (only_pointers ? 2 : 1) || limits_.launch != 0 ||
         followed.kernel.time_ns > kShareThatMatters * time_ns_;
}

// All, where nothing better is known.
std::vector<capture::Range> LaunchChooser::wanted_by(const Message& message) {
  if (++rounds_of_scouting_[message.memory.id] > kMostRoundsOfScouting) return message.untaken;
  return scout_(followed_of(message.kernel, message.image).kernel, message)
      .value_or(message.untaken);
}

void LaunchChooser::keep_snapshot(const Message& message) {
  Followed& followed = followed_of(message.kernel, message.image);
  followed.seconds += message.seconds;
  seconds_ += message.seconds;
  const std::uint64_t bytes = std::max(message.bytes_needed, message.memory.bytes());
  const std::uint64_t left = bytes_left(followed);  // another process may have grown
  if (message.obstacle || bytes > left) {
    const bool is_large = !message.obstacle || message.obstacle.kind == Obstacle::byte_cap;
    followed.kernel.obstacle = is_large ? past_cap(limits_.bytes - left + bytes) : message.obstacle;
    return discard_(message.memory.id);
  }
  std::erase_if(followed.snapshots, [&](const Snapshot& one) {
    const bool is_warm_up = one.launch.number == 1 && one.signature == message.signature;
    if (is_warm_up) discard_(one.memory.id);
    return is_warm_up;
  });
  followed.snapshots.push_back({message.launch, message.signature, message.memory});
  if (followed.snapshots.size() > kMostSnapshots) drop_lightest(followed);
  make_room(followed);
}

void LaunchChooser::drop_lightest(Followed& followed) {
  followed.uncovered();
  const auto lightest = std::ranges::min_element(
      followed.snapshots, {}, [](const Snapshot& one) { return one.launch.time_ns; });
  discard_(lightest->memory.id);
  followed.snapshots.erase(lightest);
}

bool LaunchChooser::gives_way(const Followed& other, const Followed& followed) const {
  return other.kernel.time_ns < std::max(followed.kernel.time_ns, kShareThatMatters * time_ns_);
}

// A kernel may take the place of its own snapshots, and of those of lighter kernels.
std::uint64_t LaunchChooser::bytes_left(const Followed& followed) const {
  std::uint64_t held = 0;
  for (const auto& [key, other] : kernels_) {
    if (&other != &followed && !gives_way(other, followed)) held += bytes_of(other.snapshots);
  }
  return limits_.bytes - std::min(held, limits_.bytes);
}

void LaunchChooser::make_room(Followed& followed) {
  while (true) {
    std::uint64_t held = 0;
    Followed* lightest = &followed;
    for (auto& [key, other] : kernels_) {
      held += bytes_of(other.snapshots);
      if (&other == &followed || other.snapshots.empty() || !gives_way(other, followed)) continue;
      if (lightest == &followed || other.kernel.time_ns < lightest->kernel.time_ns)
        lightest = &other;
    }
    if (held <= limits_.bytes) return;
    drop_lightest(*lightest);
    if (lightest->snapshots.empty()) lightest->kernel.obstacle = past_cap(held);
  }
}

capture::Habits LaunchChooser::habits_of(const Followed& followed) const {
  capture::Habits habits = followed.kernel.habits;
  habits.known = true;
  const auto include = [&habits](const capture::Shape& shape) {
    habits.flat_blocks &= shape.threads_per_block() == shape.block[0];
    habits.most_threads = std::max(habits.most_threads, shape.threads_per_block());
    habits.most_shared_bytes = std::max(habits.most_shared_bytes, shape.shared_bytes);
  };
  for (const auto& [key, tally] : followed.tallies) {
    include(tally.shape);
    habits.overlap |= tally.overlap;
    if (tally.in_graph && !followed.recorded_in_graph) habits.rooms.clear();
  }
  std::erase_if(habits.rooms,
                [](const capture::Room& room) { return room.least_bytes == UINT64_MAX; });
  std::set<std::string> addressed;
  for (const Snapshot& snapshot : followed.snapshots) {
    include(snapshot.launch.shape);
    for (const capture::Block& block : snapshot.memory.blocks) {
      if (block.kind != capture::BlockKind::symbol) continue;
      if (symbol_addresses_.contains(block.address) || snapshot.memory.points_to(block)) {
        addressed.insert(block.symbol);
      }
    }
  }
  habits.addressed.assign(addressed.begin(), addressed.end());
  return habits;
}

capture::Capture LaunchChooser::capture() const {
  std::vector<Followed> all;
  all.reserve(kernels_.size());
  for (const auto& [key, followed] : kernels_) all.push_back(followed);
  std::ranges::stable_sort(all, std::greater(),
                           [](const Followed& one) { return one.kernel.time_ns; });
  capture::Capture result{.time_ns = time_ns_, .faults = faults_};
  std::size_t captured = 0;
  for (Followed& followed : all) {
    capture::Kernel& kernel = result.kernels.emplace_back(followed.kernel);
    kernel.habits = habits_of(followed);
    if (followed.snapshots.empty()) continue;
    kernel.obstacle = {++captured > limits_.kernels ? Obstacle::kernel_cap : Obstacle::none};
    if (kernel.obstacle) continue;
    followed.uncovered();
    for (Snapshot& snapshot : weightiest(std::move(followed.snapshots), kernel.time_ns)) {
      kernel.launches.push_back(std::move(snapshot.launch));
      result.memory.push_back(std::move(snapshot.memory));
    }
  }
  return result;
}

}  // namespace readpath::programs

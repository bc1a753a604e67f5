#include "launches.hpp"

#include <algorithm>

namespace readpath::tryout {
namespace {

using capture::Message;
using capture::Order;
using capture::Snapshot;

constexpr int kMostSnapshots = 5;  // of one kernel, each in place of the last

void note_refills(capture::Kernel& kernel, const Snapshot& later) {
  for (const capture::Block& block : later.blocks) {
    const auto earlier =
        std::ranges::find(kernel.snapshot.blocks, block.symbol, &capture::Block::symbol);
    if (block.symbol.empty() || earlier == kernel.snapshot.blocks.end()) continue;
    if (earlier->checksum != block.checksum &&
        std::ranges::count(kernel.refilled, block.symbol) == 0) {
      kernel.refilled.push_back(block.symbol);
    }
  }
}

}  // namespace

Order LaunchChooser::answer(const Message& message) {
  switch (message.topic) {
    case capture::Topic::launch:
      return before_launch(message);
    case capture::Topic::snapshot:
      keep_snapshot(message);
      break;
    case capture::Topic::times:
      for (const capture::KernelTime& time : message.times) {
        capture::KernelTime& sum = times_[time.name];
        sum.launches += time.launches;
        sum.graph_launches += time.graph_launches;
        sum.ns += time.ns;
      }
      break;
    case capture::Topic::failure:
      if (std::ranges::count(failures_, message.obstacle) == 0)
        failures_.push_back(message.obstacle);
      break;
  }
  return {};
}

Order LaunchChooser::before_launch(const Message& message) {
  const auto [entry, is_new] = kernels_.try_emplace({message.kernel, message.image});
  Followed& followed = entry->second;
  capture::Kernel& kernel = followed.kernel;
  const Snapshot& launch = message.snapshot;
  if (is_new || followed.prospect.lacks_image) followed.prospect = inspect_(message);
  kernel.name = message.kernel;
  kernel.image = message.image;
  kernel.ptx = followed.prospect.ptx;
  kernel.launches = std::max(kernel.launches, launch.launch);
  const auto pass_over = [&kernel](const std::string& reason) {
    kernel.reason = reason;
    return Order{};
  };
  if (followed.prospect.lacks_image) {
    if (!std::exchange(followed.asked_for_image, true)) return {.send_image = true};
    return pass_over("its code could not be saved; choose another disk with --keep DIR");
  }
  if (!followed.prospect.reason.empty()) return pass_over(followed.prospect.reason);
  if (!has_room(followed)) {
    return pass_over("the capture has its fill of kernels; raise --max-kernels, or use --kernel");
  }
  if (launch.launch < limits_.launch)
    kernel.reason = "it has fewer launches than --launch asks for";
  const bool wanted = followed.snapshots < kMostSnapshots && is_better(launch, kernel.snapshot);
  if (wanted && !message.obstacle.empty()) kernel.reason = message.obstacle;
  if (!wanted || !message.obstacle.empty()) return next_question(followed, launch);

  ++followed.snapshots;
  kernel.reason = "the program ended while it was being captured";
  Order order;
  order.next_threads = limits_.launch != 0 ? capture::kNever : 2 * launch.threads();
  // The first is often a warm-up, so the next of its size takes its place.
  order.next_launch = launch.launch == 1 && limits_.launch == 0 ? 2 : capture::kNever;
  order.snapshot = ++last_snapshot_;
  order.symbols = followed.prospect.needs.symbols;
  order.textures = followed.prospect.needs.textures;
  order.most_bytes = bytes_left(followed);
  return order;
}

bool LaunchChooser::is_better(const Snapshot& launch, const Snapshot& kept) const {
  if (limits_.launch != 0) return launch.launch == limits_.launch && kept.id == 0;
  if (kept.id == 0 || launch.threads() >= 2 * kept.threads()) return true;
  return kept.launch == 1 && launch.launch > 1 && launch.threads() >= kept.threads();
}

Order LaunchChooser::next_question(const Followed& followed, const Snapshot& launch) const {
  const Snapshot& kept = followed.kernel.snapshot;
  if (followed.snapshots >= kMostSnapshots) return {};
  if (limits_.launch != 0) {
    return {.next_launch = launch.launch < limits_.launch ? limits_.launch : capture::kNever};
  }
  if (kept.id == 0) return {.next_launch = launch.launch + 1};
  return {.next_threads = kept.threads() * (kept.launch == 1 ? 1 : 2)};
}

void LaunchChooser::keep_snapshot(const Message& message) {
  Followed& followed = kernels_[{message.kernel, message.image}];
  capture::Kernel& kernel = followed.kernel;
  const bool fits =
      message.snapshot.bytes() <= bytes_left(followed);  // another process may have grown
  if (!message.obstacle.empty() || !fits) {
    kernel.reason = message.obstacle.empty() ? capture::kPastByteCap : message.obstacle;
    return discard_(message.snapshot.id);
  }
  note_refills(kernel, message.snapshot);
  if (kernel.snapshot.id != 0) discard_(kernel.snapshot.id);
  kernel.snapshot = message.snapshot;
}

// Nearly every kernel reads through a pointer, so those that do no more get half of each cap.
bool LaunchChooser::has_room(const Followed& followed) const {
  std::size_t all = 0;
  std::size_t like_it = 0;
  for (const auto& [key, other] : kernels_) {
    if (other.kernel.snapshot.id == 0 || &other == &followed) continue;
    ++all;
    like_it += other.prospect.only_pointers && followed.prospect.only_pointers ? 1 : 0;
  }
  return followed.kernel.snapshot.id != 0 ||
         (all < limits_.kernels && 2 * like_it < limits_.kernels);
}

std::uint64_t LaunchChooser::bytes_left(const Followed& followed) const {
  std::uint64_t all = 0;
  std::uint64_t like_it = 0;
  for (const auto& [key, other] : kernels_) {
    if (&other == &followed) continue;
    all += other.kernel.snapshot.bytes();
    if (other.prospect.only_pointers) like_it += other.kernel.snapshot.bytes();
  }
  if (followed.prospect.only_pointers && like_it > limits_.bytes / 2) return 0;
  return limits_.bytes - std::min(all, limits_.bytes);
}

capture::Capture LaunchChooser::capture() const {
  capture::Capture result;
  std::map<std::string, int> namesakes;
  for (const auto& [key, followed] : kernels_) ++namesakes[key.first];
  for (const auto& [key, followed] : kernels_) result.kernels.push_back(followed.kernel);
  for (const auto& [name, time] : times_) {
    result.time_ns += time.ns;
    if (namesakes.try_emplace(name, 1).second) {
      result.kernels.push_back(
          {.name = name,
           .reason = time.graph_launches > 0
                         ? capture::kInGraph
                         : "it was launched in a way that the capture does not see"});
    }
  }
  for (capture::Kernel& kernel : result.kernels) {
    if (kernel.snapshot.id != 0) kernel.reason.clear();
    const auto time = times_.find(kernel.name);
    if (time == times_.end() || namesakes[kernel.name] > 1) continue;  // times come by name alone
    kernel.launches = time->second.launches;
    kernel.time_ns = time->second.ns;
  }
  std::ranges::stable_sort(result.kernels, std::greater(), &capture::Kernel::time_ns);
  return result;
}

}  // namespace readpath::tryout

#include "ledger.hpp"

#include <csignal>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>
#include <unordered_map>

#include <unistd.h>

#include "cupti.hpp"
#include "programs/capture/format/channel.hpp"
#include "settings.hpp"
#include "witness/witness.hpp"

namespace readpath::capture {
namespace {

constexpr std::size_t kActivityBufferBytes = std::size_t{1} << 20;
constexpr std::chrono::milliseconds kBetweenNews{200};
constexpr std::uint64_t kClockErrorNs = 2000;  // between the host's times and the GPU's
constexpr std::size_t kMostStreams = 64;       // of one kernel, whose last launches are remembered

struct Span {
  std::uint64_t start = 0, end = 0;
  LaunchNote note;
};

struct Account {
  std::map<decltype(Tally().key()), Tally> tallies;
  std::map<std::uint32_t, Span> last_launches;  // by stream
};

struct Ledger {
  std::mutex mutex;
  std::map<std::string, Account, std::less<>> accounts;  // by kernel
  std::unordered_map<std::uint32_t, LaunchNote> notes;
  std::map<std::string, LaunchNote, std::less<>> next_nodes;  // by kernel
  std::map<std::tuple<std::string, std::uint64_t, std::uint32_t, std::int64_t>, KernelRoom> rooms;
  std::vector<std::uint64_t> symbol_addresses;

  std::mutex closing;  // keeps our thread out of CUPTI once the process is exiting
  bool closed = false;
  pid_t process = getpid();
};

Ledger& ledger() {
  static auto* const one = new Ledger;  // outlives the program's static objects
  return *one;
}

// Launches that each fill the GPU run one after the other, though nothing orders them: so it is
// enough that both were pending at once, with no wait between them.
bool may_overlap(const Span& first, const Span& second) {
  const bool unordered = first.note.waits && first.note.waits == second.note.waits;
  const auto begin = [=](const Span& span) {
    return unordered ? std::min(span.start, span.note.queued_at + kClockErrorNs) : span.start;
  };
  return begin(first) < second.end && begin(second) < first.end;
}

bool overlaps_another(Account& account, std::uint32_t stream, const Span& span) {
  if (account.last_launches.size() > kMostStreams) account.last_launches.clear();
  account.last_launches[stream] = span;
  return std::ranges::any_of(account.last_launches, [&](const auto& other) {
    return other.first != stream && may_overlap(other.second, span);
  });
}

LaunchNote take_note(const CUpti_ActivityKernel9& kernel) {
  if (kernel.graphId == 0) {
    const auto noted = ledger().notes.extract(kernel.correlationId);
    return noted ? noted.mapped() : LaunchNote{};
  }
  const auto next = ledger().next_nodes.find(std::string_view(kernel.name));
  if (next == ledger().next_nodes.end() || kernel.end + kClockErrorNs < next->second.queued_at) {
    return {};
  }
  return ledger().next_nodes.extract(next).mapped();
}

std::uint64_t cupti_time() {
  static auto* const read_clock =
      cupti_library().function<decltype(cuptiGetTimestamp)>("cuptiGetTimestamp");
  std::uint64_t now = 0;
  read_clock(&now);
  return now;
}

void enter(const CUpti_ActivityKernel9& kernel) {
  const auto number = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
  const bool timed = kernel.start != 0 && kernel.end > kernel.start;
  const LaunchNote note = take_note(kernel);
  const Tally launch{
      .image = note.image,
      .shape = {{number(kernel.gridX), number(kernel.gridY), number(kernel.gridZ)},
                {number(kernel.blockX), number(kernel.blockY), number(kernel.blockZ)},
                number(kernel.dynamicSharedMemory)},
      .signature = note.signature,
      .memory = note.memory,
      .count = 1,
      .ns = timed ? static_cast<double>(kernel.end - kernel.start) : 0,
      .in_graph = kernel.graphId != 0};
  auto account = ledger().accounts.find(std::string_view(kernel.name));
  if (account == ledger().accounts.end())
    account = ledger().accounts.try_emplace(kernel.name).first;
  const auto [entry, is_new] = account->second.tallies.try_emplace(launch.key(), launch);
  Tally& tally = entry->second;
  if (!is_new) {
    ++tally.count;
    tally.ns += launch.ns;
  }
  tally.overlap |=
      timed && overlaps_another(account->second, kernel.streamId, {kernel.start, kernel.end, note});
}

void CUPTIAPI give_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(kActivityBufferBytes));
  *bytes = *buffer != nullptr ? kActivityBufferBytes : 0;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*bytes*/, std::size_t used) {
  static auto* const next_record =
      cupti_library().function<decltype(cuptiActivityGetNextRecord)>("cuptiActivityGetNextRecord");
  CUpti_Activity* record = nullptr;
  while (next_record(buffer, used, &record) == CUPTI_SUCCESS) {
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) witness_activity(*record);
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
    const auto* kernel = reinterpret_cast<CUpti_ActivityKernel9*>(record);  // later ones extend it
    const std::lock_guard lock(ledger().mutex);
    if (kernel->name != nullptr) enter(*kernel);
  }
  std::free(buffer);
}

News take_news() {
  const std::lock_guard lock(ledger().mutex);
  News news{.symbol_addresses = std::exchange(ledger().symbol_addresses, {})};
  for (auto& [kernel, account] : ledger().accounts) {
    for (const auto& [key, tally] : std::exchange(account.tallies, {})) {
      news.tallies.emplace_back(tally).kernel = kernel;
    }
  }
  for (const auto& [key, room] : std::exchange(ledger().rooms, {})) news.rooms.push_back(room);
  return news;
}

// Returns whether there may be more.
bool tell_news(bool last) noexcept try {
  if (ledger().process != getpid()) return false;  // a fork, which has none of CUPTI's threads
  const std::lock_guard lock(ledger().closing);
  if (std::exchange(ledger().closed, ledger().closed || last)) return false;
  READPATH_INJECTED_CUPTI(cuptiActivityFlushAll, last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
  tell({Topic::news});
  return true;
} catch (const std::exception&) {  // the rest of the times stay unknown
  return false;
}

// It inherits a mask that leaves every signal to the program's threads.
void start_reporter() {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread([] {
    do {
      std::this_thread::sleep_for(kBetweenNews);
    } while (tell_news(false));
  }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace

void open_ledger() {
  ledger();
  READPATH_INJECTED_CUPTI(cuptiActivityRegisterCallbacks, give_buffer, take_buffer);
  READPATH_INJECTED_CUPTI(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  if (is_witnessing()) READPATH_INJECTED_CUPTI(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_MEMCPY);
  std::atexit([] { tell_news(true); });
  start_reporter();
}

void note_launch(std::uint32_t correlation, LaunchNote note) {
  if (note.waits) note.queued_at = cupti_time();
  const std::lock_guard lock(ledger().mutex);
  ledger().notes[correlation] = note;
}

void note_next_node(const std::string& kernel, LaunchNote note) {
  note.queued_at = cupti_time();
  const std::lock_guard lock(ledger().mutex);
  ledger().next_nodes[kernel] = note;
}

void note_room(const KernelRoom& room) {
  const std::lock_guard lock(ledger().mutex);
  ledger().rooms[{room.kernel, room.image, room.room.argument, room.room.offset}] = room;
}

void note_symbol_address(std::uint64_t address) {
  const std::lock_guard lock(ledger().mutex);
  std::vector<std::uint64_t>& addresses = ledger().symbol_addresses;
  if (std::ranges::count(addresses, address) == 0) addresses.push_back(address);
}

void collect_kernel_times() { READPATH_INJECTED_CUPTI(cuptiActivityFlushAll, 0); }

Order tell(Message message) {
  message.news = take_news();
  const auto reply = request(settings().socket, encode(message));
  return reply ? decode_order(*reply) : Order{};
}

}  // namespace readpath::capture

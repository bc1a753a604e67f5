// What one process leaves for `check`. The library writes it in place, in a mapped file of a fixed
// size, so it outlasts a kill and does not grow with the program. Only the same build reads it.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace readpath::capture {

/// The library keeps sheets only if this exists.
inline std::filesystem::path sheets_folder(const std::filesystem::path& capture) {
  return capture / "sheets";
}

struct Sheet {
  static constexpr std::size_t kPiles = 1021;  // a prime, so that round sizes lie apart
  static constexpr std::size_t kListedOfPile = 256;
  static constexpr std::size_t kListed = 4096;  // and the first of each pile

  /// Where a text starts in `texts`. 0 is the empty one.
  using Text = std::uint32_t;

  /// A copy to the host, or a managed allocation at its end.
  struct Copy {
    std::uint64_t number = 0;  // from 1
    std::uint64_t bytes = 0;
    std::uint64_t digest = 0;
    Text kernel = 0;  // launched last before it; none for a graph
    std::uint16_t after_kernel = 0;
    std::uint16_t managed = 0;
  };

  /// All copies of one size, and of the few other sizes that fall on it.
  struct Pile {
    std::uint64_t count = 0;
    std::uint64_t sum = 0;          // of their digests
    std::uint64_t ordered_sum = 0;  // of their digests by their places
  };

  static std::size_t pile_of(std::uint64_t bytes) { return bytes % kPiles; }
  static std::uint64_t placed(std::uint64_t digest, std::uint64_t place) {
    return digest * (2 * place + 1);
  }
  static bool is_listed(std::uint64_t place, std::size_t listed) {
    return place == 0 || (place < kListedOfPile && listed < kListed);
  }

  void enter(const Copy& copy) {
    Pile& pile = piles[pile_of(copy.bytes)];
    if (is_listed(pile.count, listed)) {
      copies[listed] = copy;
      ++listed;
    }
    pile = {pile.count + 1, pile.sum + copy.digest,
            pile.ordered_sum + placed(copy.digest, pile.count)};
  }

  /// The empty text once there is no room.
  Text add_text(std::string_view text) {
    if (text.empty() || text_bytes + text.size() + 2 > texts.size()) return 0;
    const auto start = static_cast<Text>(text_bytes + 1);
    text_bytes += text.copy(&texts[start], text.size()) + 1;
    return start;
  }

  std::string_view text(Text start) const {
    const std::string_view all(texts.data(), texts.size());
    return start < all.size() ? all.substr(start, all.find('\0', start) - start) : "";
  }

  std::int64_t opened_ns = 0;         // by the steady clock
  std::uint64_t begun = 0;            // copies; those that no pile holds were not seen to end
  std::uint64_t several_sources = 0;  // threads or streams copy, so their order may change
  std::uint64_t several_streams = 0;  // launch kernels
  std::uint64_t exited = 0;           // in good order, which tells the last kernels' times
  Text gpu = 0;                       // once it has launched

  // Copies to the host in graphs: by their nodes, by CUPTI's records, and those that were digested.
  std::uint64_t launched_in_graphs = 0, run_in_graphs = 0, seen_in_graphs = 0;
  std::uint64_t managed = 0, mapped = 0;  // allocations that no digest covers

  // Copies within the GPU, and small ones to it: what feeding a table costs.
  std::uint64_t feeds = 0, feed_bytes = 0, feed_ns = 0;

  std::uint64_t failures = 0;
  Text failed_call = 0, failed_kernel = 0, failed_with = 0;  // of the first

  std::uint64_t listed = 0, text_bytes = 0;
  std::array<Pile, kPiles> piles{};
  std::array<Copy, kListed + kPiles> copies{};
  std::array<char, std::size_t{256} << 10> texts{};
};

}  // namespace readpath::capture

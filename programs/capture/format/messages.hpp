// What the injected library and `try` say to each other. The library reads no PTX and keeps no
// budget: it asks. So the caps hold over all of a program's processes.
#pragma once

#include <cmath>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "capture.hpp"
#include "ranges.hpp"

namespace readpath::capture {

inline constexpr const char* kFolderVariable = "READPATH_CAPTURE_FOLDER";
inline constexpr const char* kSocketVariable = "READPATH_CAPTURE_SOCKET";
/// Set if launches may be wanted, so that each graph must be copied, and code must keep its PTX.
inline constexpr const char* kLaunchesVariable = "READPATH_CAPTURE_LAUNCHES";
inline constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

/// Launches of one kernel that are alike in their shape, their arguments and their time.
struct Tally {
  std::string kernel;
  std::uint64_t image = 0;
  Shape shape;                  // of one of them
  std::uint64_t signature = 0;  // see Message; 0 if they have many, or it was not seen
  std::uint64_t memory = 0;     // if it is the one launch that this image was taken for
  std::uint64_t count = 0;
  double ns = 0;
  bool in_graph = false;
  bool overlap = false;  // one ran beside another launch of the kernel

  double mean_ns() const { return ns / static_cast<double>(count); }
  /// Tallies with the same key are one.
  auto key() const {
    const int half_octave = static_cast<int>(2 * std::log2(mean_ns() + 1));
    return std::tuple(image, shape.family(), signature, memory, in_graph, half_octave);
  }
};

struct KernelRoom {
  std::string kernel;
  std::uint64_t image = 0;
  Room room;
};

/// What a process has done since its last message.
struct News {
  std::vector<Tally> tallies;
  std::vector<KernelRoom> rooms;
  std::vector<std::uint64_t> symbol_addresses;  // that the host has asked for
};

enum class Topic {
  launch,    // a kernel is about to be launched
  reach,     // it could reach much more memory than has been copied so far
  snapshot,  // the memory that was asked for, or the obstacle
  news,      // and nothing else
  failure,   // the library cannot work in this process
};

struct Message {
  Topic topic = Topic::launch;
  std::string kernel;
  std::uint64_t image = 0;
  int architecture = 0;  // 90 for sm_90
  Obstacle obstacle;
  Launch launch;                // before a launch: only its number and shape
  std::uint64_t signature = 0;  // a hash of its shape and arguments
  std::string holder;  // the base name of the file with its code; empty if made at run time
  std::int64_t built_at = 0;
  MemoryImage memory;
  std::vector<Range> untaken;      // that the launch could reach besides
  std::uint64_t bytes_needed = 0;  // at least, by a snapshot that passed its cap
  double seconds = 0;              // that the snapshot held the program up
  News news;
};

/// The reply to Topic::launch, or to Topic::reach.
struct Order {
  bool send_image = false;   // write the image's file, and ask again
  std::uint64_t memory = 0;  // the id of the snapshot to take; 0 for none
  std::vector<std::string> symbols;
  std::vector<std::uint64_t> addresses;  // that its code may hold
  bool textures = false;
  std::uint64_t most_bytes = 0;

  bool follow = false;                 // look at every launch, and ask at each new signature,
  std::uint64_t signature = 0;         // at this one,
  std::uint64_t next_launch = kNever;  // and at this launch
  std::vector<Room> pointers;          // whose room is wanted

  std::vector<Range> wanted;  // of what is untaken; once there is none, the snapshot is whole
};

std::string encode(const Message& message);
std::string encode(const Order& order);

/// These throw std::runtime_error.
Message decode_message(std::string_view text);
Order decode_order(std::string_view text);

}  // namespace readpath::capture

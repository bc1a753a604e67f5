// What the injected library and `try` say to each other. The library reads no PTX and keeps no
// budget: it asks. So the caps hold over all of a program's processes.
#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "capture.hpp"

namespace readpath::capture {

inline constexpr const char* kFolderVariable = "READPATH_CAPTURE_FOLDER";
inline constexpr const char* kSocketVariable = "READPATH_CAPTURE_SOCKET";
inline constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();
inline constexpr const char* kInGraph =
    "it runs only in a CUDA graph; launch it once outside the graph";
inline constexpr const char* kPastByteCap =
    "its memory would take the capture past its cap; raise --max-bytes, or use --kernel";

struct KernelTime {
  std::string name;
  std::uint64_t launches = 0;
  std::uint64_t graph_launches = 0;
  double ns = 0;
};

enum class Topic {
  launch,    // a kernel is about to be launched
  snapshot,  // the snapshot that was asked for, or its obstacle
  times,     // the process is ending
  failure,   // the library cannot work in this process
};

struct Message {
  Topic topic = Topic::launch;
  std::string kernel;
  std::uint64_t image = 0;
  int architecture = 0;  // 90 for sm_90
  std::string obstacle;
  Snapshot snapshot;  // before a launch: only its number and shape
  std::vector<KernelTime> times;
};

/// The reply to Topic::launch.
struct Order {
  bool send_image = false;     // write the image's file, and ask again
  std::uint64_t snapshot = 0;  // the id of the snapshot to take; 0 for none
  std::vector<std::string> symbols;
  bool textures = false;
  std::uint64_t most_bytes = 0;
  std::uint64_t next_launch = kNever;   // ask again from this launch on,
  std::uint64_t next_threads = kNever;  // or at one with this many threads
};

std::string encode(const Message& message);
std::string encode(const Order& order);
std::string encode(const Capture& capture);

/// These throw std::runtime_error.
Message decode_message(std::string_view text);
Order decode_order(std::string_view text);
Capture decode_capture(std::string_view text);

}  // namespace readpath::capture

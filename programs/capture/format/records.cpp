#include <stdexcept>

#include <nlohmann/json.hpp>

#include "checksum.hpp"
#include "first_format.hpp"
#include "folder.hpp"
#include "messages.hpp"
#include "record_json.hpp"

namespace readpath::capture {

READPATH_RECORD(Block, kind, symbol, address, bytes, checksum, checksum_after, managed)
READPATH_RECORD(Texture, handle, resource, sampling, view, array)
READPATH_RECORD(MemoryImage, id, blocks, textures)
READPATH_RECORD(Launch, number, shape, cluster, cooperative, carveout, cache_preference, attributes,
                persisting_bytes, stream, arguments, memory, count, time_ns)
READPATH_RECORD(Room, argument, offset, least_bytes, most_bytes)
READPATH_RECORD(Habits, known, overlap, flat_blocks, most_threads, most_shared_bytes, rooms,
                addressed)
READPATH_RECORD(Kernel, name, image, ptx, built_at, launch_count, time_ns, launches, obstacle,
                habits)
READPATH_RECORD(Capture, program, program_exit, stopped, time_ns, kernels, memory, faults)
READPATH_RECORD(Tally, kernel, image, shape, signature, memory, count, ns, in_graph, overlap)
READPATH_RECORD(KernelRoom, kernel, image, room)
READPATH_RECORD(News, tallies, rooms, symbol_addresses)
READPATH_RECORD(Message, topic, kernel, image, architecture, obstacle, launch, signature, holder,
                built_at, memory, untaken, bytes_needed, seconds, news)
READPATH_RECORD(Order, send_image, memory, symbols, addresses, textures, most_bytes, follow,
                signature, next_launch, pointers, wanted)

namespace {

std::string record_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

// Of the fields as they stand in the file, whichever this version knows.
std::uint64_t checksum_of_index(nlohmann::json index) {
  index.erase("checksum");
  index.erase("format");
  return checksum(record_text(index));
}

template <class Read>
auto read_record(std::string_view text, Read read) {
  try {
    return read(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    throw std::runtime_error("it is damaged:" + std::string(what.substr(what.find(']') + 1, 200)));
  }
}

}  // namespace

std::string encode(const Message& message) { return record_text(message); }

std::string encode(const Order& order) { return record_text(order); }

std::string encode(const Capture& capture) {
  nlohmann::json json = capture;
  json["checksum"] = checksum_of_index(json);
  json["format"] = kFormatVersion;
  return record_text(json) + '\n';
}

Message decode_message(std::string_view text) {
  return read_record(text, [](const nlohmann::json& json) { return json.get<Message>(); });
}

Order decode_order(std::string_view text) {
  return read_record(text, [](const nlohmann::json& json) { return json.get<Order>(); });
}

Capture decode_capture(std::string_view text) {
  return read_record(text, [](const nlohmann::json& json) {
    const int format = json.at("format");
    if (format < 1 || format > kFormatVersion) {
      throw std::runtime_error("it has format " + std::to_string(format) +
                               ", and this version reads up to " + std::to_string(kFormatVersion) +
                               "; update readpath");
    }
    if (json.at("checksum").get<std::uint64_t>() != checksum_of_index(json)) {
      throw std::runtime_error("it is damaged: its checksum does not match");
    }
    return (format == 1 ? from_first_format(json) : json).get<Capture>();
  });
}

}  // namespace readpath::capture

#include <stdexcept>

#include <nlohmann/json.hpp>

#include "checksum.hpp"
#include "messages.hpp"

namespace readpath::capture {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Block, kind, symbol, address, bytes, checksum, checksum_after,
                                   managed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Texture, handle, resource, sampling, view, array)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Snapshot, id, launch, grid, block, cluster, shared_bytes,
                                   cooperative, carveout, arguments, blocks, textures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Kernel, name, image, ptx, launches, time_ns, reason, snapshot,
                                   refilled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Capture, command, program_exit, time_ns, kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelTime, name, launches, graph_launches, ns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Message, topic, kernel, image, architecture, obstacle, snapshot,
                                   times)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, send_image, snapshot, symbols, textures, most_bytes,
                                   next_launch, next_threads)

namespace {

std::string record_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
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
  json["checksum"] = checksum(record_text(json));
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
    if (const int format = json.at("format"); format != kFormatVersion) {
      throw std::runtime_error("it has format " + std::to_string(format) +
                               ", and this version reads " + std::to_string(kFormatVersion) +
                               "; capture the program again");
    }
    auto capture = json.get<Capture>();
    if (json.at("checksum").get<std::uint64_t>() != checksum(record_text(capture))) {
      throw std::runtime_error("it is damaged: its checksum does not match");
    }
    return capture;
  });
}

}  // namespace readpath::capture

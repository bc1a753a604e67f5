// Format 1 has one launch of each kernel, with its memory inside, and a sentence for an obstacle.
#include "first_format.hpp"

#include <filesystem>

#include "obstacle.hpp"

namespace readpath::capture {
namespace {

using nlohmann::json;

json obstacle_from(const std::string& sentence) {
  constexpr std::pair<std::string_view, Obstacle::Kind> kOpenings[] = {
      {"--kernel or --table leaves", Obstacle::not_selected},
      {"it reads no table", Obstacle::no_table},
      {"it has no PTX", Obstacle::no_ptx},
      {"it runs only in a CUDA graph", Obstacle::in_graph},
      {"the capture has its fill", Obstacle::kernel_cap}};
  constexpr std::string_view kUnmovable = "it reads nothing that can be moved: ";
  if (sentence.empty()) return json::object();
  for (const auto& [opening, kind] : kOpenings) {
    if (sentence.starts_with(opening)) return {{"kind", kind}};
  }
  if (sentence.starts_with(kUnmovable)) {
    return {{"kind", Obstacle::unmovable}, {"detail", sentence.substr(kUnmovable.size())}};
  }
  return {{"kind", Obstacle::capture_failed}, {"detail", sentence}};
}

}  // namespace

json from_first_format(const json& index) {
  json capture = index;
  const std::string command = index.at("command");
  capture["program"] = std::filesystem::path(command.substr(0, command.find(' '))).filename();
  capture["memory"] = json::array();
  for (json& kernel : capture.at("kernels")) {
    const json snapshot = kernel.at("snapshot");
    kernel["obstacle"] = obstacle_from(kernel.at("reason"));
    kernel["launch_count"] = kernel.at("launches");
    kernel["launches"] = json::array();
    if (snapshot.at("id") == 0) continue;
    json launch = snapshot;
    launch.update({{"number", snapshot.at("launch")},
                   {"shape", snapshot},
                   {"memory", snapshot.at("id")},
                   {"count", kernel.at("launch_count")},
                   {"time_ns", kernel.at("time_ns")}});
    kernel["launches"].push_back(launch);
    capture["memory"].push_back(snapshot);
  }
  return capture;
}

}  // namespace readpath::capture

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

#include "checked.hpp"
#include "programs/capture/format/record_json.hpp"

namespace readpath::programs {
namespace {

constexpr int kWitnessForm = 1;

// As text, since many readers of JSON round a number of 64 bits.
std::string digest_text(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

std::uint64_t digest_in(const nlohmann::json& json) {
  const std::string text = json;
  std::uint64_t digest = 0;
  std::from_chars(text.data(), text.data() + text.size(), digest, 16);
  if (digest_text(digest) != text)
    throw std::runtime_error("a digest is not 16 hexadecimal digits");
  return digest;
}

bool is_sound(const Observation& run) {
  const auto names_kernel = [&](const WitnessedCopy& copy) {
    return copy.kernel < static_cast<std::int64_t>(run.kernels.size());
  };
  const auto is_whole = [&](const CopyPile& pile) {
    return !pile.listed.empty() && pile.listed.size() <= pile.count &&
           std::ranges::all_of(pile.listed, names_kernel);
  };
  return std::ranges::all_of(run.piles, is_whole) &&
         std::ranges::adjacent_find(run.piles, std::greater_equal(), &CopyPile::key) ==
             run.piles.end();
}

}  // namespace

inline void to_json(nlohmann::json& json, const WitnessedCopy& copy) {
  json = {copy.number,       copy.bytes,  digest_text(copy.digest),
          copy.after_kernel, copy.kernel, copy.managed};
}
inline void from_json(const nlohmann::json& json, WitnessedCopy& copy) {
  copy = {json.at(0), json.at(1), digest_in(json.at(2)), json.at(3), json.at(4), json.at(5)};
}

inline void to_json(nlohmann::json& json, const CopyPile& pile) {
  json = {{"key", pile.key},
          {"count", pile.count},
          {"sum", digest_text(pile.sum)},
          {"ordered_sum", digest_text(pile.ordered_sum)},
          {"listed", pile.listed}};
}
inline void from_json(const nlohmann::json& json, CopyPile& pile) {
  pile = {json.at("key"), json.at("count"), digest_in(json.at("sum")),
          digest_in(json.at("ordered_sum")), json.at("listed")};
}

READPATH_RECORD(Unseen, in_graphs, unfinished, managed, mapped)
READPATH_RECORD(KernelTime, name, launches, ns, paused)
READPATH_RECORD(Feeds, count, bytes, ns)
READPATH_RECORD(FailedCalls, count, call, error, kernel)
READPATH_RECORD(Observation, gpu, exit, stopped, faulty, lacks_times, ordered, several_streams,
                moved_managed, piles, unseen, kernels, feeds, failed)
READPATH_RECORD(Witness, program, runs)

JsonText saved_witness(const Witness& witness) {
  nlohmann::json json = witness;
  json["form"] = kWitnessForm;
  return {json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
}

Witness witness_in(const JsonText& saved, const std::string& source) try {
  const nlohmann::json json = nlohmann::json::parse(saved.text);
  if (json.at("form").get<int>() > kWitnessForm) {
    throw std::runtime_error("it is of a later version; update readpath");
  }
  Witness witness = json;
  if (witness.runs.empty() || witness.runs.size() > 2) {
    throw std::runtime_error("it must hold one run or two");
  }
  if (!std::ranges::all_of(witness.runs, is_sound)) {
    throw std::runtime_error("its lists of copies are damaged");
  }
  return witness;
} catch (const nlohmann::json::exception& error) {
  const std::string_view what = error.what();
  throw InputError(fmt::format("{}: the witness:{}", source, what.substr(what.find(']') + 1, 200)));
} catch (const std::runtime_error& error) {
  throw InputError(fmt::format("{}: the witness: {}", source, error.what()));
}

}  // namespace readpath::programs

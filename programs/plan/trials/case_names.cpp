#include "case_names.hpp"

#include <cctype>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/case_keys.hpp>

#include "programs/capture/format/checksum.hpp"

namespace readpath::programs {

std::string plain_name(std::string_view name) {
  constexpr std::size_t kLongest = 60;
  std::string plain(name.substr(0, kLongest));
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return plain;
}

std::string CaseNames::table(std::size_t index) const {
  const auto plain = [&](std::size_t i) { return plain_name(tables[i].label); };
  for (std::size_t i = 0; i < index; ++i) {
    if (plain(i) == plain(index)) return fmt::format("{}_{}", plain(index), index);
  }
  return plain(index);
}

CaseId CaseNames::of(const Moves& moves) const {
  CaseId id{kTrySuite,
            moves.empty() ? "original" : name_of(moves[0].path),
            "trace",
            {{"kernel", kernel}}};
  if (launch != 0) id.params.emplace_back("launch", static_cast<std::int64_t>(launch));
  std::vector<std::string> moved;
  moved.reserve(moves.size());
  for (const auto& [index, path, bulk] : moves) {
    const std::string way = bulk ? "=bulk" : path == moves[0].path ? "" : "=" + name_of(path);
    moved.push_back(table(index) + way);
  }
  constexpr std::size_t kLongestList = 400;  // a case's name has a limit
  std::string list = join(moved, "+");
  if (list.size() > kLongestList) {
    list = fmt::format("{}_tables_{:x}", moves.size(), capture::checksum(list));
  }
  return moves.empty() ? id : via(id, list);
}

CaseId CaseNames::of(const Cure& cure) const {
  std::vector<std::string> steps;
  steps.reserve(cure.size());
  for (const CureStep::Kind step : cure) steps.push_back(kind_names(CureStep::kKindNames)[step]);
  CaseId id = of(Moves());
  id.path = "in_place";
  return via(id, join(steps, "+"));
}

CaseId CaseNames::of_machine_code() const { return via(of(Moves()), kMachineCode); }

}  // namespace readpath::programs

// The wording that the terminal and the result file share.
#pragma once

#include "programs/plan/report.hpp"

namespace readpath::tryout {

std::string micros(const Variant& variant);
std::string moves_in_words(const KernelReport& kernel, const Variant& variant);
std::string verdict_of(const KernelReport& kernel);
const char* where_is(const TableReport& table);

}  // namespace readpath::tryout

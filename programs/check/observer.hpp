// Gathers one run's observation from the library's messages, and from the sheets that it leaves.
#pragma once

#include <map>

#include "programs/capture/recording.hpp"
#include "witness.hpp"

namespace readpath::programs {

class Observer {
 public:
  /// Asks the library for a witness, in the capture's folder.
  explicit Observer(const std::filesystem::path& capture);

  void hear(const capture::Message& message);

  /// Once the program has ended. Removes the sheets.
  Observation conclude(const capture::Recorded& ended);

  /// Of the library. They may name files, so no observation holds them.
  const std::vector<std::string>& faults() const { return faults_; }

 private:
  int kernel_named(const std::string& mangled);
  void add_sheet(const std::filesystem::path& file);
  void add_fault(const std::string& fault);

  std::filesystem::path folder_;
  Observation run_;
  std::map<std::string, int> by_mangled_, by_name_;
  std::map<std::uint64_t, CopyPile> piles_;
  std::uint64_t numbered_ = 0;
  std::size_t listed_ = 0;
  std::vector<std::string> faults_;
};

}  // namespace readpath::programs

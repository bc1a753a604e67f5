// A report is made in a hidden folder and moved into place, so a failure leaves the old one whole.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "report_record.hpp"
#include "system/private_folder.hpp"

namespace readpath::cli {

/// All members throw InputError.
class ReportFolder {
 public:
  explicit ReportFolder(std::filesystem::path destination);

  const std::filesystem::path& draft() const { return draft_->path(); }
  std::filesystem::path write(const std::string& name, const std::string& text) const;

  /// Moves the draft's files into place, and removes the figures that only the last report had.
  /// If any file in the way is not as readpath wrote it, refuses before it changes anything.
  void publish() const;

 private:
  using Names = std::set<std::filesystem::path>;

  void require_ours(const Names& targets, const WrittenFiles& written) const;
  void record(const std::string& lines) const;
  [[noreturn]] void refuse(const std::string& cause) const;

  std::filesystem::path destination_;
  std::optional<PrivateFolder> draft_;  // made once the destination is there
};

}  // namespace readpath::cli

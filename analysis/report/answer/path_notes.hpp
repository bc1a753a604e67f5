// How the report presents each path.
#pragma once

#include <string>
#include <vector>

#include <readpath/analysis/report.hpp>
#include <readpath/path.hpp>

namespace readpath {

struct PathLook {
  Path path;
  const char* colour;
  const char* marker;   // as matplotlib names it
  double size;          // of the marker, in points
  const char* meaning;  // for a reader who has not met readpath
};

std::vector<PathLook> path_looks();

struct PathNote {
  std::string path;
  std::string meaning;
};

/// For those of readpath's paths that the runs have a case of.
std::vector<PathNote> path_notes(const std::vector<NamedRun>& runs);

}  // namespace readpath

// A move as the user would make it in the source, and what it takes for granted.
#pragma once

#include "programs/capture/format/capture.hpp"
#include "programs/plan/report.hpp"

namespace readpath::tryout {

struct EditStep {
  enum Place { declaration, file_scope, parameter, host, kernel_entry, reads };
  Place place;
  std::string where;  // in words, with the file and the line where they are known
  std::string code;
};

struct MoveToMake {
  const ptx::Module& module;
  const ptx::Kernel& kernel;
  const ptx::RunFacts& facts;
  const capture::Kernel& captured;
  const std::vector<TableReport>& tables;
  const std::vector<ptx::Move>& moves;
};

/// Looks for the tables' declarations in the source files that the module names.
std::vector<EditStep> edit_steps(const MoveToMake& move);

/// Plain CUDA, with each step's place in a comment.
std::string edit_text(const std::vector<EditStep>& steps);

/// `kernels` are all those of the module.
std::vector<std::string> dependencies_of(const MoveToMake& move,
                                         const std::vector<ptx::Kernel>& kernels);

/// "crc.cu:31"; empty without -lineinfo.
std::string place_of(const LineReads& line);

}  // namespace readpath::tryout

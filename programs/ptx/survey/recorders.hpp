// The device functions that an instrumented kernel calls.
#pragma once

#include "programs/ptx/survey/survey.hpp"

namespace readpath::ptx {

/// Tallies a warp's read of a table, and may sample it. `on` is 0 in a lane that does not read.
inline constexpr const char* kNoteRead =
    ".func readpath_note_read(.reg .b32 %probe, .reg .b64 %offset, .reg .b32 %on)";

/// Sets `bits`, shifted to the address, in the map of touched memory.
inline constexpr const char* kNoteTouch =
    ".func readpath_note_touch(.reg .b64 %address, .reg .b64 %bits)";

/// The same for every 16 bytes of some lines.
inline constexpr const char* kNoteLines =
    ".func readpath_note_lines(.reg .b64 %address, .reg .b64 %bits, .reg .b32 %bytes, "
    ".reg .b32 %lines, .reg .b64 %stride)";

/// Their definitions, which must follow the module's variables.
std::string recorder_functions(std::size_t probes, const SurveyBuffers& buffers);

}  // namespace readpath::ptx

// NVRTC and nvJitLink keep the PTX in their machine code if they are given -lineinfo, which changes
// no instruction. They have no callbacks, so the program's calls to them are led through here.
#pragma once

namespace readpath::capture {

/// For the calls that are still to come, from the files that are loaded now.
void make_compilers_keep_ptx();

}  // namespace readpath::capture

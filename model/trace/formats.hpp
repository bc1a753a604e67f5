// One reader for each format of trace. Both throw InputError.
#pragma once

#include "../input_file.hpp"
#include "index_list.hpp"

namespace readpath {

IndexList read_text_trace(ByteSource& source, const TraceOptions& options);
IndexList read_npy_trace(ByteSource& source, const TraceOptions& options);

}  // namespace readpath

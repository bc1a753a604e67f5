// All that a kernel does with each object whose address it has.
#pragma once

#include "programs/ptx/flow/lanes.hpp"
#include "programs/ptx/tables/ranges.hpp"

namespace readpath::ptx {

struct Access {
  Id instruction;
  std::optional<Range> offsets;
  bool alone;  // it cannot touch another object
};

struct Use {
  std::vector<Access> loads, stores;
  std::vector<AddressStep> births, conversions;
  std::string obstacle;
  bool written = false;
  bool escapes = false;  // so it may be read or written unseen
  bool compared = false;
  Id group = kNone;  // the first origin that shares a register with it, however indirectly
};

/// One kernel's code, and the analyses of it.
struct Flow {
  explicit Flow(Code decoded, Follow follow = Follow::arguments);
  Flow(const Flow&) = delete;

  const Code code;
  const Lists readers;
  const Origins origins;
  const Ranges ranges;
  std::vector<Use> uses;         // by origin
  std::vector<bool> own_memory;  // by instruction: it loads what may be a thread's own
  Lanes lanes;

  /// Where an array on the stack ends: at the next one, or with its frame.
  std::int64_t bytes_of(Id origin) const;
  std::map<std::pair<Id, std::int64_t>, Id> arrays;  // on the stack, by frame and offset
};

}  // namespace readpath::ptx

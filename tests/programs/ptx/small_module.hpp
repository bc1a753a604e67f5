// A module of one kernel, `k`, for tests that write their PTX themselves.
#pragma once

#include <gmock/gmock.h>

#include <readpath/model/errors.hpp>

#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::ptx {

inline constexpr const char* kPreamble = ".version 8.0\n.target sm_80\n.address_size 64\n";
inline constexpr const char* kConstantT = ".const .align 4 .b8 T[1024];";

/// The body may use %r0.., %rd0.., %p0.., and the arguments p, q (64 bits), n (32) and s (64
/// bytes).
struct SmallModule {
  explicit SmallModule(const std::string& body, const std::string& before = kConstantT)
      : module(read_module(kPreamble + before +
                               "\n.visible .entry k(.param .u64 p, .param .u64 q, .param .u32 n, "
                               ".param .align 8 .b8 s[64]) {\n"
                               ".reg .b32 %r<99>; .reg .b64 %rd<99>; .reg .pred %p<9>;\n" +
                               body + "\n}\n",
                           "k.ptx")),
        kernel(find_tables(module).back()) {}

  std::size_t index_of(std::string_view name) const {
    for (std::size_t i = 0; i < kernel.tables.size(); ++i) {
      if (kernel.tables[i].name == name) return i;
    }
    throw std::out_of_range("no table " + std::string(name));
  }
  const Table& table(std::string_view name = "T") const { return kernel.tables[index_of(name)]; }

  Module module;
  Kernel kernel;
};

/// Loads a word of T at the 32-bit byte offset in a register.
inline std::string read_t_at(const std::string& offset) {
  return "{ .reg .b64 a, b, c; .reg .b32 v; mov.u64 a, T; cvt.u64.u32 b, " + offset +
         "; add.s64 c, a, b; ld.const.u32 v, [c]; }\n";
}

template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace readpath::ptx

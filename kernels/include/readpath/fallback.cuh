// A table that moves to global memory when it outgrows its path.
//
//   readpath::TableOrGlobal<float, readpath::Constant<FilterTag>> filter(weights);
//   filter.visit([&](auto& table) {
//     convolve<<<grid, block, table.shared_bytes()>>>(table.argument(), in, out);
//   });
//
// The kernel is compiled for both paths and the host chooses, so a read costs nothing extra.
#pragma once

#include <cstddef>
#include <utility>
#include <variant>
#include <vector>

#include <readpath/table.cuh>

namespace readpath {

template <class T, class P>
class TableOrGlobal {
 public:
  TableOrGlobal(const T* values, std::size_t size)
      : table_(Table<T, P>::why_unsupported(size) ? Either(std::in_place_index<1>, values, size)
                                                  : Either(std::in_place_index<0>, values, size)) {}
  explicit TableOrGlobal(const std::vector<T>& values)
      : TableOrGlobal(values.data(), values.size()) {}

  bool fell_back() const { return table_.index() == 1; }

  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) {
    return std::visit(std::forward<Visitor>(visitor), table_);
  }
  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return std::visit(std::forward<Visitor>(visitor), table_);
  }

 private:
  using Either = std::variant<Table<T, P>, Table<T, Global>>;
  Either table_;
};

}  // namespace readpath

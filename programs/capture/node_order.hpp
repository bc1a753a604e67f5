// An order in which a graph's nodes may run one after the other.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace readpath::capture {

struct OrderedNode {
  std::size_t node = 0;
  /// Every other node must run before it or after it. So a pause here reorders nothing, and parts
  /// no two kernels that wait for each other.
  bool runs_alone = false;
};

/// Each edge leads from a node to one that depends on it. Nodes on a cycle are left out.
inline std::vector<OrderedNode> order_nodes(
    std::size_t count, const std::vector<std::pair<std::size_t, std::size_t>>& edges) {
  std::vector<std::vector<std::size_t>> after(count), before(count);
  std::vector<std::size_t> waits_for(count);
  for (const auto& [from, to] : edges) {
    after[from].push_back(to);
    before[to].push_back(from);
    ++waits_for[to];
  }
  std::vector<OrderedNode> order;
  for (std::size_t node = 0; node < count; ++node) {
    if (waits_for[node] == 0) order.push_back({node});
  }
  std::vector<bool> is_followed(count);
  std::size_t loose_ends = 0;  // nodes so far on which none so far depends
  for (std::size_t at = 0; at < order.size(); ++at) {
    const std::size_t node = order[at].node;
    for (const std::size_t earlier : before[node]) {
      loose_ends -= is_followed[earlier] ? 0 : 1;
      is_followed[earlier] = true;
    }
    order[at].runs_alone = ++loose_ends == 1 && at + 1 == order.size();
    for (const std::size_t later : after[node]) {
      if (--waits_for[later] == 0) order.push_back({later});
    }
  }
  return order;
}

}  // namespace readpath::capture

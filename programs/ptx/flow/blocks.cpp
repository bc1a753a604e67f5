#include "programs/ptx/flow/blocks.hpp"

#include <algorithm>
#include <utility>

namespace readpath::ptx {
namespace {

using Edges = std::vector<std::pair<Id, Id>>;

// Returns the number of blocks.
Id number_blocks(const Code& code, Blocks& blocks) {
  std::vector<bool> starts(code.instructions.size() + 1);
  for (const Id label : code.labels) {
    if (label != kNone) starts[label] = true;
  }
  blocks.of_instruction.assign(code.instructions.size(), kNone);
  Id count = 0;
  for (const Code::Body& body : code.bodies) {
    for (Id i = body.begin; i < body.end; ++i) {
      count += i == body.begin || starts[i];
      blocks.of_instruction[i] = count - 1;
      const Op op = code.instructions[i].op;
      if (op == Op::branch || op == Op::leave) starts[i + 1] = true;
    }
  }
  return count;
}

Edges find_edges(const Code& code, const Blocks& blocks) {
  Edges edges;
  for (const Code::Body& body : code.bodies) {
    const auto link = [&](Id from, Id to) {
      if (to < body.begin || to >= body.end) return;
      if (code.instructions[to].op == Op::leave && code.instructions[to].guard == kNone) return;
      edges.emplace_back(blocks.of_instruction[from], blocks.of_instruction[to]);
    };
    for (Id i = body.begin; i < body.end; ++i) {
      const Instruction& instruction = code.instructions[i];
      const bool jumps = instruction.op == Op::branch || instruction.op == Op::leave;
      if (jumps) {
        for (const Operand& target : code.sources(instruction)) {
          if (target.kind == Operand::label) link(i, code.labels[target.id]);
        }
      }
      const bool last =
          i + 1 == body.end || blocks.of_instruction[i + 1] != blocks.of_instruction[i];
      if (last && (!jumps || instruction.guard != kNone)) link(i, i + 1);
    }
  }
  return edges;
}

std::vector<Id> post_order(const Code& code, const Blocks& blocks, Id count) {
  std::vector<Id> done;
  std::vector<bool> seen(count);
  std::vector<std::pair<Id, Id>> path;  // a block, and how many of its successors were tried
  for (const Code::Body& body : code.bodies) {
    if (body.begin == body.end) continue;
    path.emplace_back(blocks.of_instruction[body.begin], 0);
    seen[path.back().first] = true;
    while (!path.empty()) {
      auto& [block, tried] = path.back();
      if (tried == blocks.successors[block].size()) {
        done.push_back(block);
        path.pop_back();
      } else if (const Id next = blocks.successors[block][tried++]; !seen[next]) {
        seen[next] = true;
        path.emplace_back(next, 0);
      }
    }
  }
  return done;
}

// Outer loops come first, so that inner ones overwrite them.
bool find_loops(const std::vector<Id>& in_order, Blocks& blocks, Budget& budget, Edges& members) {
  bool understood = true;
  for (const Id header : in_order) {
    std::vector<Id> work;
    for (const Id latch : blocks.predecessors[header]) {
      if (blocks.order[latch] != kNone && blocks.order[latch] >= blocks.order[header]) {
        work.push_back(latch);
      }
    }
    if (work.empty()) continue;
    blocks.parent[header] = std::exchange(blocks.loop[header], header);
    members.emplace_back(header, header);
    int depth = 0;
    for (Id outer = header; outer != kNone; outer = blocks.parent[outer]) ++depth;
    while (!work.empty()) {
      const Id block = work.back();
      work.pop_back();
      if (!budget.spend() || depth > kMaxNesting) return false;
      if (blocks.loop[block] == header || blocks.order[block] == kNone) continue;
      if (blocks.order[block] < blocks.order[header]) {
        understood = false;
        continue;
      }
      blocks.loop[block] = header;
      members.emplace_back(header, block);
      work.insert(work.end(), blocks.predecessors[block].begin(), blocks.predecessors[block].end());
    }
  }
  return understood;
}

}  // namespace

bool Blocks::holds(Id outer, Id block) const {
  Id inner = block == kNone ? kNone : loop[block];
  while (inner != kNone && inner != outer) inner = parent[inner];
  return inner != kNone;
}

Blocks find_blocks(const Code& code, Budget& budget) {
  Blocks blocks;
  const Id count = number_blocks(code, blocks);
  Edges edges = find_edges(code, blocks);
  blocks.successors = {count, edges};
  for (auto& [from, to] : edges) std::swap(from, to);
  blocks.predecessors = {count, edges};

  std::vector<Id> in_order = post_order(code, blocks, count);
  std::reverse(in_order.begin(), in_order.end());
  blocks.order = blocks.loop = blocks.parent = std::vector<Id>(count, kNone);
  for (Id i = 0; i < in_order.size(); ++i) blocks.order[in_order[i]] = i;

  Edges members;
  blocks.understood = find_loops(in_order, blocks, budget, members);
  blocks.members = {count, members};
  return blocks;
}

}  // namespace readpath::ptx

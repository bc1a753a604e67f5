#include "programs/ptx/remarks/warps.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace readpath::ptx {
namespace {

constexpr std::uint64_t kEveryBit = ~std::uint64_t{0};
constexpr int kLaneBits = 5;
constexpr int kWordBits = 64;

// Of a whole number, across the lanes of a warp.
struct Bits {
  enum Name : std::uint8_t { unnamed, thread_x, thread_y, block_width };
  std::uint64_t varying = kEveryBit;
  int zeros = 0;  // so many of the lowest are 0
  Name name = unnamed;

  bool uniform() const { return varying == 0; }
  // Whether adding `other` changes only bits above those that vary, and so changes all lanes alike.
  bool lies_below(const Bits& other) const {
    return other.uniform() && static_cast<int>(std::bit_width(varying)) <= other.zeros;
  }
  Bits shifted_left(int by) const { return {varying << by, std::min(zeros + by, kWordBits)}; }
  Bits shifted_right(int by) const {
    if (varying >> 31 != 0) return {};  // its sign may vary
    // A signed division adds the sign, which for a thread's number is 0.
    const bool zero = zeros == kWordBits || (by == 31 && !uniform());
    return {varying >> by, zero ? kWordBits : std::max(zeros - by, 0)};
  }
};

class WarpNumbers {
 public:
  WarpNumbers(const Module& module, const Flow& flow)
      : module_(module),
        flow_(flow),
        code_(flow.code),
        labelled_(code_.labels.begin(), code_.labels.end()),
        bits_(code_.registers.size()) {}

  // The instructions that drop a value's last varying bits.
  std::vector<Id> find() {
    pass();  // a counter's stride may be worked out after its start
    return pass();
  }

 private:
  std::vector<Id> pass() {
    std::vector<Id> found;
    for (Id i = 0; i < code_.instructions.size(); ++i) {
      const Instruction& instruction = code_.instructions[i];
      const Id reg = code_.result(instruction);
      if (reg == kNone || instruction.guard != kNone) continue;
      const Register& defined = code_.registers[reg];
      if (defined.definitions == 2 && defined.definition != i)
        bits_[reg] = counter(reg, evaluate(i));
      if (defined.definitions != 1) continue;
      bits_[reg] = evaluate(i);
      if (!bits_[reg].uniform() || !flow_.lanes.differ[i]) continue;
      const auto varies = [&](const Operand& source) {
        return source.kind == Operand::unknown || !of(source, instruction).uniform();
      };
      if (std::ranges::any_of(code_.sources(instruction), varies)) found.push_back(i);
    }
    return found;
  }

  Bits of(const Operand& operand, const Instruction& reader) const {
    if (operand.kind == Operand::reg) {
      // Lanes may have left a loop in different rounds.
      const Id definition = code_.registers[operand.id].definition;
      const bool after_loop = definition != kNone && flow_.lanes.in_loop[definition] &&
                              !flow_.lanes.in_loop[&reader - code_.instructions.data()];
      return operand.plain && !after_loop ? bits_[operand.id] : Bits{};
    }
    if (operand.kind == Operand::number) {
      return {0, std::countr_zero(static_cast<std::uint64_t>(operand.value))};
    }
    if (operand.kind == Operand::symbol) return {0};
    // An operand does not keep the name of one of the GPU's registers.
    const Site site = reader.site;
    const std::string_view text = module_.functions[site.function].body[site.statement].text();
    const auto names = [&](const char* name) { return text.find(name) != std::string_view::npos; };
    if (operand.kind == Operand::uniform) {
      if (names("%ntid.x")) return {0, kLaneBits, Bits::block_width};
      return {0, names("WARP_SZ") ? kLaneBits : 0};
    }
    if (names("%tid.x")) return {(1 << kLaneBits) - 1, 0, Bits::thread_x};
    if (names("%tid.y")) return {.name = Bits::thread_y};
    return names("%warpid") ? Bits{0} : Bits{};
  }

  static bool are(const Bits& a, const Bits& b, Bits::Name one, Bits::Name other) {
    return (a.name == one && b.name == other) || (a.name == other && b.name == one);
  }

  static Bits sum(const Bits& a, const Bits& b) {
    const std::uint64_t either = a.varying | b.varying;
    const bool carries = !a.lies_below(b) && !b.lies_below(a);
    return {carries ? either | -either : either, std::min(a.zeros, b.zeros)};
  }

  // A register that starts at a thread's own number, and that every round of a loop adds to.
  Bits counter(Id reg, const Bits& start) const {
    const Id last = code_.registers[reg].definition;
    const Instruction& step = code_.instructions[last];
    const auto sources = code_.sources(step);
    if (start.uniform() || step.op != Op::add || step.guard != kNone || sources.size() != 2 ||
        sources[0].kind != Operand::reg || sources[0].id != reg || !ends_a_round(last)) {
      return {};
    }
    return sum(start, of(sources[1], step));
  }

  // Whether the jump back follows, and no lane can come there another way.
  bool ends_a_round(Id step) const {
    constexpr Id kFarthest = 16;
    for (Id i = step + 1;
         i < code_.instructions.size() && i < step + kFarthest && !labelled_.contains(i); ++i) {
      const Instruction& next = code_.instructions[i];
      if (next.op != Op::branch) continue;
      const Operand& target = code_.sources(next).back();
      return target.kind == Operand::label && code_.labels[target.id] <= step;
    }
    return false;
  }

  static Bits product(const Bits& a, const Bits& b, const Operand& factor) {
    const auto number = static_cast<std::uint64_t>(factor.value);
    if (factor.kind == Operand::number && std::has_single_bit(number))
      return a.shifted_left(b.zeros);
    if (are(a, b, Bits::thread_y, Bits::block_width)) return {0, kLaneBits};
    return a.uniform() && b.uniform() ? Bits{0, std::min(a.zeros + b.zeros, kWordBits)} : Bits{};
  }

  Bits evaluate(Id i) const {
    const Instruction& instruction = code_.instructions[i];
    const auto sources = code_.sources(instruction);
    const Op op = instruction.op;
    if (sources.empty() || op == Op::opaque || op == Op::call || op == Op::shfl ||
        instruction.returns || flow_.own_memory[i]) {
      return {};
    }
    const Bits otherwise = flow_.lanes.differ[i] ? Bits{} : Bits{0};
    if (op == Op::load || instruction.opcode.has("hi") ||
        instruction.opcode.type().starts_with('f') ||
        instruction.opcode.type(true).starts_with('f')) {
      return otherwise;
    }
    const Bits found = evaluate_arithmetic(instruction);
    return found.uniform() || flow_.lanes.differ[i] ? found : otherwise;
  }

  Bits evaluate_arithmetic(const Instruction& instruction) const {
    const auto sources = code_.sources(instruction);
    const Op op = instruction.op;
    const Bits a = of(sources[0], instruction);
    if (sources.size() == 1) return op == Op::mov || op == Op::cvt ? a : Bits{};
    const Bits b = of(sources[1], instruction);
    if (op == Op::add || op == Op::bit_or) return sum(a, b);
    // The zero that constant_indexed hides from ptxas.
    if (op == Op::setp && sources.size() == 2 && are(a, b, Bits::thread_x, Bits::block_width))
      return {0};
    if (op == Op::mul) return product(a, b, sources[1]);
    if (op == Op::mad && sources.size() == 3) {
      return sum(product(a, b, sources[1]), of(sources[2], instruction));
    }
    if (instruction.opcode.name() == "div") return a.lies_below(b) ? Bits{0} : Bits{};
    if (sources[1].kind != Operand::number) return {};
    const auto number = static_cast<std::uint64_t>(sources[1].value);
    if (op == Op::bit_and) return {a.varying & number, std::max(a.zeros, b.zeros)};
    if (number >= kWordBits) return {};
    const auto by = static_cast<int>(number);
    if (op == Op::shl) return a.shifted_left(by);
    return op == Op::shr || op == Op::bfe ? a.shifted_right(by) : Bits{};
  }

  const Module& module_;
  const Flow& flow_;
  const Code& code_;
  const std::unordered_set<Id> labelled_;  // instructions
  std::vector<Bits> bits_;                 // by register
};

}  // namespace

std::vector<bool> differences_in_whole_warps(const Module& module, const Flow& flow) {
  const std::vector<Id> numbers = WarpNumbers(module, flow).find();
  if (numbers.empty()) return flow.lanes.differ;
  Code assumed = flow.code;
  for (const Id i : numbers) {
    const Instruction& instruction = assumed.instructions[i];
    std::fill_n(assumed.operands.begin() + instruction.first_operand + instruction.results,
                instruction.operands - instruction.results, Operand{.kind = Operand::uniform});
  }
  return compare_lanes(assumed, readers_of(assumed), writers_of(assumed), flow.own_memory).differ;
}

}  // namespace readpath::ptx

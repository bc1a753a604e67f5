#include <random>

#include <fmt/format.h>

#include "small_module.hpp"

namespace readpath::ptx {
namespace {

// %p1 differs between lanes and %p2 does not. Each READ in the body reads T at %r5.
std::string indices_in(std::string body) {
  for (std::size_t at = 0; (at = body.find("READ")) != std::string::npos;) {
    body.replace(at, 4, read_t_at("%r5"));
  }
  const SmallModule made(
      "mov.u32 %r1, %tid.x; ld.param.u32 %r2, [n]; setp.eq.u32 %p1, %r1, 0; "
      "setp.eq.u32 %p2, %r2, 0;\n" +
      body);
  std::string all;
  for (const Load& load : made.table().loads) {
    all +=
        fmt::format("{}{}", all.empty() ? "" : " ", load.counter ? "counter" : name_of(load.index));
  }
  return all;
}

TEST(Lanes, FollowValues) {
  EXPECT_EQ(indices_in("mov.u32 %r4, 3; shl.b32 %r5, %r4, 2; READ"), "fixed");
  EXPECT_EQ(indices_in("mov.u32 %r4, %ctaid.x; mul.lo.u32 %r5, %r4, %r2; READ"), "uniform");
  EXPECT_EQ(indices_in("shr.u32 %r5, %r1, 5; READ"), "per-lane");
  EXPECT_EQ(indices_in("selp.u32 %r5, 0, 4, %p2; READ"), "uniform");
  EXPECT_EQ(indices_in("selp.u32 %r5, 0, 4, %p1; READ"), "per-lane");
  EXPECT_EQ(indices_in("mov.u32 %r5, 0; @%p1 mov.u32 %r5, 4; READ"), "per-lane");
  EXPECT_EQ(indices_in("ld.shared.u32 %r5, [%r2]; READ"), "uniform");
  EXPECT_EQ(indices_in("ld.local.u32 %r5, [%r2]; READ"), "per-lane");
  EXPECT_EQ(indices_in("atom.shared.add.u32 %r5, [%r2], 4; READ"), "per-lane");
  EXPECT_EQ(indices_in("shfl.sync.idx.b32 %r5, %r1, 0, 31, -1; READ"), "uniform");
  EXPECT_EQ(indices_in("shfl.sync.idx.b32 %r5, %r1, 0, 0x101f, -1; READ"), "per-lane");
  EXPECT_EQ(indices_in("mov.u32 %r5, 4; { .reg .b32 %r5; mov.u32 %r5, %r1; } READ"), "fixed");
  EXPECT_EQ(indices_in("unheard.of %r5, %r2; READ"), "per-lane");
}

TEST(Lanes, FollowBranches) {
  EXPECT_EQ(indices_in("mov.u32 %r5, 0; @%p2 bra J; mov.u32 %r5, 4; J: READ"), "uniform");
  EXPECT_EQ(indices_in("mov.u32 %r5, 0; @%p1 bra J; mov.u32 %r5, 4; J: READ"), "per-lane");
  EXPECT_EQ(indices_in("mov.u32 %r5, 0; L: .branchtargets A, J; brx.idx %r1, L; "
                       "A: mov.u32 %r5, 4; J: READ"),
            "per-lane");
}

TEST(Lanes, FollowLoops) {
  const std::string loop = "mov.u32 %r5, 0; L: READ add.u32 %r5, %r5, 4; ";
  EXPECT_EQ(indices_in(loop + "@%p2 bra L; READ"), "counter uniform");
  EXPECT_EQ(indices_in(loop + "@%p1 bra L; READ"), "counter per-lane");
  EXPECT_EQ(indices_in("@%p1 bra OUT; " + loop + "@%p2 bra L; OUT: mov.u32 %r9, 0;"), "counter");
  EXPECT_EQ(indices_in("O: " + loop + "@%p2 bra L; @%p1 bra O; mov.u32 %r9, 0;"), "counter");
  EXPECT_EQ(indices_in(loop + "@%p1 bra S; add.u32 %r5, %r5, 4; S: @%p2 bra L;"), "per-lane");
  EXPECT_EQ(indices_in("mov.u32 %r5, 0; @%p1 bra B; A: add.u32 %r5, %r5, 4; B: READ @%p2 bra A;"),
            "per-lane");  // a loop with two entries
}

TEST(Lanes, TellALoopThatThinsOut) {
  const auto thins = [](const std::string& rest) {
    return SmallModule(
               "mov.u32 %r1, %tid.x; ld.param.u32 %r2, [n]; setp.eq.u32 %p1, %r1, 0;"
               "setp.eq.u32 %p2, %r2, 0; O: mov.u32 %r5, 0; L:" +
               read_t_at("%r5") + "add.u32 %r5, %r5, 4;" + rest)
        .table()
        .loads[0]
        .thinning;
  };
  EXPECT_FALSE(thins("@%p2 bra L;"));
  EXPECT_FALSE(thins("@%p1 bra S; mov.u32 %r9, 0; S: @%p2 bra L; @%p1 ret; mov.u32 %r9, 1;"));
  EXPECT_TRUE(thins("@%p1 bra L; mov.u32 %r9, 0;"));
  EXPECT_TRUE(thins("@%p1 ret; @%p2 bra L;"));
  EXPECT_TRUE(thins("@%p2 bra L; @%p1 bra O; ret;"));
}

// A random program of branches and loops, as PTX and as steps that a warp runs with a mask.
class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : random_(seed) {
    for (int reg = 0; reg < kRegisters; ++reg) text += fmt::format("mov.u32 %r{}, {};\n", reg, reg);
    text += "mov.u32 %r9, %laneid;\n";
    for (int lane = 0; lane < kLanes; ++lane) values_[lane] = {0, 1, 2, 3, 4, 5};
    const Step all = sequence(4, -1);
    all((1U << kLanes) - 1);
  }

  std::string text;
  std::vector<bool> differed;  // by load

 private:
  static constexpr int kRegisters = 6, kLanes = 8;
  using Step = std::function<unsigned(unsigned)>;  // from the lanes that start to those that end

  int pick(int count) { return static_cast<int>(random_() % count); }

  template <class Action>
  static void each_lane(unsigned mask, const Action& action) {
    for (int lane = 0; lane < kLanes; ++lane) {
      if ((mask >> lane & 1) != 0) action(lane);
    }
  }

  Step sequence(int depth, int loop) {
    std::vector<Step> steps(1 + pick(4));
    for (Step& step : steps) step = statement(depth, loop);
    return [steps](unsigned mask) {
      for (const Step& step : steps) mask = step(mask);
      return mask;
    };
  }

  // Branches to `label`, and gives the lanes that do.
  Step branch(const std::string& label) {
    const int reg = pick(kRegisters), bit = 1 << pick(3);
    const bool by_lane = pick(3) == 0;
    text += fmt::format(
        "{{ .reg .b32 t; .reg .pred c; and.b32 t, %r{}, {}; setp.ne.u32 c, t, 0; "
        "@c bra {}; }}\n",
        by_lane ? 9 : reg, bit, label);
    return [=, this](unsigned mask) {
      unsigned taken = 0;
      each_lane(mask, [&](int lane) {
        taken |= ((by_lane ? lane : values_[lane][reg]) & bit) != 0 ? 1U << lane : 0;
      });
      return taken;
    };
  }

  Step statement(int depth, int loop) {
    const int kind = pick(depth == 0 ? 5 : 9), to = pick(kRegisters), from = pick(kRegisters);
    if (kind < 2) {
      text += kind == 0 ? fmt::format("mov.u32 %r{}, {};\n", to, from)
                        : fmt::format("add.u32 %r{}, %r{}, 1;\n", to, from);
      return [=, this](unsigned mask) {
        each_lane(mask, [&](int lane) {
          values_[lane][to] = kind == 0 ? from : values_[lane][from] + 1;
        });
        return mask;
      };
    }
    if (kind == 4 && loop >= 0) {
      const bool leaves = pick(2) == 0;
      const Step jump = branch(fmt::format("{}{}", leaves ? "END" : "NEXT", loop));
      return [=, this](unsigned mask) {
        const unsigned taken = jump(mask);
        (leaves ? left_ : next_)[loop] |= taken;
        return mask & ~taken;
      };
    }
    if (kind < 5) return load(from);
    return kind < 7 ? choice(depth, loop) : repetition(depth);
  }

  Step load(int reg) {
    text += read_t_at(fmt::format("%r{}", reg));
    differed.push_back(false);
    return [this, reg, index = differed.size() - 1](unsigned mask) {
      std::set<int> seen;
      each_lane(mask, [&](int lane) { seen.insert(values_[lane][reg]); });
      if (seen.size() > 1) differed[index] = true;
      return mask;
    };
  }

  Step choice(int depth, int loop) {
    const int id = labels_++;
    const Step jump = branch(fmt::format("ELSE{}", id));
    const Step first = sequence(depth - 1, loop);
    text += fmt::format("bra END{0}; ELSE{0}:\n", id);
    const Step second = sequence(depth - 1, loop);
    text += fmt::format("END{}:\n", id);
    return [=](unsigned mask) {
      const unsigned taken = jump(mask);
      return first(mask & ~taken) | second(taken);
    };
  }

  Step repetition(int depth) {
    const int id = labels_++;
    text += fmt::format(".reg .b32 k{0}; .reg .pred p{0}; mov.u32 k{0}, 0; TOP{0}:\n", id);
    const Step body = sequence(depth - 1, id);
    text += fmt::format(
        "NEXT{0}: add.u32 k{0}, k{0}, 1; setp.lt.u32 p{0}, k{0}, 3; @p{0} bra TOP{0}; END{0}:\n",
        id);
    return [=, this](unsigned mask) {
      left_[id] = 0;
      for (int round = 0; round < 3; ++round) {
        next_[id] = 0;
        mask = body(mask);
        mask |= next_[id];
      }
      return mask | left_[id];
    };
  }

  std::mt19937 random_;
  int labels_ = 0;
  std::array<std::array<int, kRegisters>, kLanes> values_{};
  std::map<int, unsigned> left_, next_;
};

TEST(Lanes, NeverCallUniformWhatDiffersInASimulatedWarp) {
  int uniform = 0, differing = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    const RandomProgram program(seed);
    if (program.differed.empty()) continue;
    const SmallModule made(program.text);
    const std::vector<Load>& loads = made.table().loads;
    ASSERT_EQ(loads.size(), program.differed.size());
    for (std::size_t i = 0; i < loads.size(); ++i) {
      uniform += loads[i].index != Index::per_lane;
      differing += program.differed[i];
      ASSERT_TRUE(loads[i].index == Index::per_lane || !program.differed[i])
          << "load " << i << " of seed " << seed << ":\n"
          << program.text;
    }
  }
  EXPECT_GT(uniform, 300);
  EXPECT_GT(differing, 300);
}

}  // namespace
}  // namespace readpath::ptx

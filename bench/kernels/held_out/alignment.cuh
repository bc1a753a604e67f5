// Smith-Waterman: each thread finds how well a short motif aligns anywhere in its own sequence.
#pragma once

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

constexpr int kMotifLength = 12;
constexpr int kGapPenalty = 4;

struct Motif {
  int residues[kMotifLength];
};

// The sequences are interleaved. The matrix has a row for each letter of the motif.
template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    align(const __grid_constant__ Argument argument, int letters, const Motif motif,
          const std::uint8_t* __restrict__ sequences, int length, int* __restrict__ scores) {
  const auto matrix = argument.open();
  int column[kMotifLength] = {};
  int best = 0;
#pragma unroll 1
  for (int i = 0; i < length; ++i) {
    const int residue = sequences[i * threads_in_grid() + thread_in_grid()];
    int diagonal = 0;
    int above = 0;
#pragma unroll
    for (int j = 0; j < kMotifLength; ++j) {
      const int matched = diagonal + matrix.warp_read(motif.residues[j] * letters + residue);
      diagonal = column[j];
      column[j] = above = max(max(matched, 0), max(above, diagonal) - kGapPenalty);
      best = max(best, above);
    }
  }
  scores[thread_in_grid()] = best;
}

inline int motif_residue(int letters, int j) { return random_below(letters, j, 2); }
inline int sequence_residue(int letters, std::size_t i) {
  return random_below(letters, i % kPeriod, 3);
}

// A match scores 4 to 9, and a mismatch -4 to 1.
inline std::vector<std::int8_t> substitution_matrix(int letters) {
  std::vector<std::int8_t> matrix(letters * letters);
  for (int a = 0; a < letters; ++a) {
    for (int b = 0; b <= a; ++b) {
      const int score = static_cast<int>(random_below(6, a * letters + b, 1)) + (a == b ? 4 : -4);
      matrix[a * letters + b] = matrix[b * letters + a] = static_cast<std::int8_t>(score);
    }
  }
  return matrix;
}

inline Workload open_alignment(const Shape& shape, int letters) {
  const std::vector<std::int8_t> matrix = substitution_matrix(letters);
  Motif motif{};
  for (int j = 0; j < kMotifLength; ++j) motif.residues[j] = motif_residue(letters, j);
  std::vector<std::uint8_t> residues(kPeriod);
  for (std::size_t i = 0; i < kPeriod; ++i) residues[i] = sequence_residue(letters, i);

  std::vector<int> expected(in_one_period(shape.threads()));
  for (std::size_t thread = 0; thread < expected.size(); ++thread) {
    std::vector<int> before(kMotifLength + 1), now(kMotifLength + 1);
    for (int i = 0; i < shape.work; ++i, before.swap(now)) {
      const int residue = residues[(i * shape.threads() + thread) % kPeriod];
      for (int j = 0; j < kMotifLength; ++j) {
        now[j + 1] = std::max({0, before[j] + matrix[motif.residues[j] * letters + residue],
                               before[j + 1] - kGapPenalty, now[j] - kGapPenalty});
        expected[thread] = std::max(expected[thread], now[j + 1]);
      }
    }
  }

  const auto sequences = tile(residues, shape.items());
  return on_paths<TinyPathsFor<16, 1024, 4000>>(
      matrix, repeating(expected, shape.threads()), [=](const auto& table, void* out) {
        return bind_launch(align<ArgumentOf<decltype(table)>>, grid_of(shape, table.shared_bytes()),
                           table.argument(), letters, motif, sequences.get(), shape.work,
                           static_cast<int*>(out));
      });
}

// Work: residues. The letters are bases, amino acids or codons.
inline void add_alignment(KernelLaunches& launches) {
  const auto add = [&launches](int letters, int blocks, int block, int length) {
    const Shape shape{letters * letters, blocks, block, length};
    Facts facts{"i8", "trace", kMotifLength * length, 8.0 / kMotifLength};
    facts.indices_per_thread = kMotifLength;
    facts.trace = [letters] {
      std::vector<std::uint32_t> indices(traced_threads(kMotifLength) * kMotifLength);
      for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] = motif_residue(letters, i % kMotifLength) * letters +
                     sequence_residue(letters, i / kMotifLength);
      }
      return indices;
    };
    launches.push_back({"alignment", shape, facts, [=] { return open_alignment(shape, letters); }});
  };
  add(4, 1024, 128, 150);
  add(20, 200, 256, 350);
  add(24, 8192, 64, 30);
  add(61, 160, 512, 200);
}

}  // namespace
}  // namespace readpath::real

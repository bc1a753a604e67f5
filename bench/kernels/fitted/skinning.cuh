// Skinning: each vertex moves by a blend of the matrices of four bones.
#pragma once

#include "kernels/on_paths.cuh"

namespace readpath::real {
namespace {

struct Bone {
  float4 rows[3];
};

// A vertex's share of one bone's motion, added to `sum`.
__host__ __device__ inline void blend(const Bone& bone, float weight, float4 vertex, float4& sum) {
  const auto moved = [vertex](float4 row) {
    return fmaf(row.x, vertex.x, fmaf(row.y, vertex.y, fmaf(row.z, vertex.z, row.w)));
  };
  sum.x = fmaf(weight, moved(bone.rows[0]), sum.x);
  sum.y = fmaf(weight, moved(bone.rows[1]), sum.y);
  sum.z = fmaf(weight, moved(bone.rows[2]), sum.z);
}

template <class Argument>
__global__ void __launch_bounds__(kLargestBlock)
    skin(const __grid_constant__ Argument argument, const float4* __restrict__ vertices,
         const ushort4* __restrict__ joints, const uchar4* __restrict__ weights, int count,
         float4* __restrict__ out) {
  const auto bones = argument.open();
#pragma unroll 1
  for (int i = thread_in_grid(); i < count; i += threads_in_grid()) {
    const float4 vertex = vertices[i];
    const ushort4 joint = joints[i];
    const uchar4 weight = weights[i];
    float4 sum = {0, 0, 0, vertex.w};
    blend(bones.warp_read(joint.x), weight.x, vertex, sum);
    blend(bones.warp_read(joint.y), weight.y, vertex, sum);
    blend(bones.warp_read(joint.z), weight.z, vertex, sum);
    blend(bones.warp_read(joint.w), weight.w, vertex, sum);
    out[i] = sum;
  }
}

// In a sorted mesh, runs of 24 vertices hang on the same four bones.
inline std::uint16_t joint_of(int bones, bool sorted, std::size_t vertex, int slot) {
  return random_below(bones, 4 * (sorted ? vertex / 24 : vertex) + slot, 4);
}

inline Workload open_skinning(const Shape& shape, bool sorted) {
  constexpr std::size_t kVertices = 16381;
  const std::vector<float4> rows = random_points(3 * shape.entries, 1);
  std::vector<Bone> bones(shape.entries);
  std::memcpy(bones.data(), rows.data(), bones.size() * sizeof(Bone));
  const std::vector<float4> points = random_points(kVertices, 2);
  const auto shares = seeded_bits<uchar4>(kVertices, 3);
  std::vector<ushort4> chosen(kVertices);
  std::vector<float4> expected(kVertices);
  for (std::size_t i = 0; i < kVertices; ++i) {
    const auto at = [&](int slot) { return joint_of(shape.entries, sorted, i, slot); };
    chosen[i] = {at(0), at(1), at(2), at(3)};
    const unsigned char share[] = {shares[i].x, shares[i].y, shares[i].z, shares[i].w};
    expected[i].w = points[i].w;
    for (int slot = 0; slot < 4; ++slot)
      blend(bones[at(slot)], share[slot], points[i], expected[i]);
  }

  const auto vertices = tile(points, shape.items());
  const auto joints = tile(chosen, shape.items());
  const auto weights = tile(shares, shape.items());
  return on_paths<ShortPathsFor<4000, 16384>>(
      bones, repeating(expected, shape.items(), Tolerance{}), [=](const auto& table, void* out) {
        return bind_launch(skin<ArgumentOf<decltype(table)>>, grid_of(shape, table.shared_bytes()),
                           table.argument(), vertices.get(), joints.get(), weights.get(),
                           static_cast<int>(shape.items()), static_cast<float4*>(out));
      });
}

// Work: vertices.
inline void add_skinning(KernelLaunches& launches) {
  const auto add = [&launches](const Shape& shape, bool sorted) {
    constexpr double kVertexBits = 8 * (sizeof(float4) + sizeof(ushort4) + sizeof(uchar4));
    Facts facts{"", sorted ? "trace" : "random", 4 * shape.work, kVertexBits / 4};
    facts.struct_bytes = sizeof(Bone);
    if (sorted) {
      facts.indices_per_thread = 4;
      facts.trace = [bones = shape.entries] {
        std::vector<std::uint32_t> indices(kTraceIndices);
        for (std::size_t i = 0; i < kTraceIndices; ++i) {
          indices[i] = joint_of(bones, true, i / 4, i % 4);
        }
        return indices;
      };
    }
    launches.push_back({"skinning", shape, facts, [=] { return open_skinning(shape, sorted); }});
  };
  add({24, 8192, 256, 1}, false);
  add({80, 264, 1024, 8}, false);
  add({80, 16384, 128, 1}, true);
  add({320, 1056, 256, 4}, false);
  add({320, 64, 256, 32}, true);
  add({1300, 2048, 256, 1}, false);
}

}  // namespace
}  // namespace readpath::real

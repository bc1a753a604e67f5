#include "watch.hpp"

#include <cstring>

#include "ledger.hpp"
#include "programs/capture/driver.hpp"
#include "programs/capture/format/checksum.hpp"

namespace readpath::capture {
namespace {

// An argument may count the launches, so that no two are alike.
constexpr std::size_t kMostSignatures = 64;
constexpr std::size_t kMostFamilies = 256;

std::uint64_t room_behind(CUdeviceptr pointer) {
  const auto range_of = READPATH_DRIVER_FUNCTION(cuMemGetAddressRange);
  CUdeviceptr base = 0;
  std::size_t bytes = 0;
  return range_of(&base, &bytes, pointer) == CUDA_SUCCESS ? base + bytes - pointer : 0;
}

}  // namespace

void keep_attribute(Launch& launch, const CUlaunchAttribute& attribute) {
  const CUlaunchAttributeValue& value = attribute.value;
  if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
    launch.cooperative = value.cooperative != 0;
  } else if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
    launch.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
  } else if (std::ranges::count(kKeptAttributes, attribute.id) > 0) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(&attribute);
    launch.attributes.emplace_back(first, first + sizeof attribute);
  }
}

void Watch::learn_parameters(CUfunction function) {
  if (parameters_) return;
  const auto describe = READPATH_DRIVER_FUNCTION(cuFuncGetParamInfo);
  parameters_.emplace();
  for (Parameter one;
       describe(function, parameters_->size(), &one.offset, &one.bytes) == CUDA_SUCCESS;) {
    parameters_->push_back(one);
  }
}

std::string_view Watch::argument(const LaunchCall& call, std::size_t index) const {
  const Parameter& parameter = parameters_->at(index);
  if (call.arguments != nullptr) {
    return {static_cast<const char*>(call.arguments[index]), parameter.bytes};
  }
  for (void** key = call.extra; key != nullptr && *key != CU_LAUNCH_PARAM_END; key += 2) {
    if (reinterpret_cast<std::uintptr_t>(*key) == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) {
      return {static_cast<const char*>(key[1]) + parameter.offset, parameter.bytes};
    }
  }
  throw std::runtime_error("it was launched without its arguments");
}

std::vector<Bytes> Watch::arguments_of(const LaunchCall& call, CUfunction function) {
  learn_parameters(function);
  std::vector<Bytes> arguments;
  for (std::size_t i = 0; i < parameters_->size(); ++i) {
    const std::string_view value = argument(call, i);
    arguments.emplace_back(value.begin(), value.end());
  }
  return arguments;
}

std::uint64_t Watch::signature_of(const LaunchCall& call, CUfunction function) {
  learn_parameters(function);
  std::uint64_t sum = checksum({reinterpret_cast<const char*>(&call.launch.shape), sizeof(Shape)});
  for (std::size_t i = 0; i < parameters_->size(); ++i) sum = checksum(argument(call, i), sum);
  return sum;
}

bool Watch::is_new(std::uint64_t signature, const Shape& shape) {
  const bool founds_a_family =
      families_.size() < kMostFamilies && families_.insert(shape.family()).second;
  return (founds_a_family || signatures_.size() < kMostSignatures) &&
         signatures_.insert(signature).second;
}

void Watch::measure_rooms(const LaunchCall& call, const LaunchedCode& code, std::uint64_t frees) {
  for (std::size_t i = 0; i < order.pointers.size(); ++i) {
    if (i == measured_.size()) measured_.push_back({.room = order.pointers[i]});
    Measured& last = measured_[i];
    CUdeviceptr pointer = 0;
    argument(call, last.room.argument)
        .copy(reinterpret_cast<char*>(&pointer), sizeof pointer, last.room.offset);
    if (pointer == last.pointer && frees == last.frees) continue;
    last.pointer = pointer;
    last.frees = frees;
    const std::uint64_t bytes = room_behind(pointer);
    if (bytes >= last.room.least_bytes && bytes <= last.room.most_bytes) continue;
    last.room.include(bytes, bytes);
    note_room({code.name, code.image->id(), last.room});
  }
}

}  // namespace readpath::capture

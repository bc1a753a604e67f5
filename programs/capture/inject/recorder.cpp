#include "recorder.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>

#include "programs/capture/format/channel.hpp"

namespace readpath::capture {
namespace {

// Kernels may wait for launches that we are holding up, so no wait is for ever.
constexpr std::chrono::seconds kLongestWaitBefore{10};
constexpr std::chrono::seconds kLongestWaitAfter{2};

// Read once, and never destroyed: the program may change its environment, and launch as it exits.
const std::string& setting(const char* variable) {
  const char* value = std::getenv(variable);
  return *new std::string(value != nullptr ? value : "");
}
const std::string& socket_setting = setting(kSocketVariable);
const std::string& folder_setting = setting(kFolderVariable);

bool drains(CUstream stream, std::chrono::seconds limit) {
  CUevent event = nullptr;
  READPATH_DRIVER(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
  CUresult state = READPATH_DRIVER_FUNCTION(cuEventRecord)(event, stream);
  const auto deadline = std::chrono::steady_clock::now() + limit;
  if (state == CUDA_SUCCESS) {
    while ((state = READPATH_DRIVER_FUNCTION(cuEventQuery)(event)) == CUDA_ERROR_NOT_READY &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }
  READPATH_DRIVER_FUNCTION(cuEventDestroy)(event);
  if (state != CUDA_ERROR_NOT_READY) check_driver(state, "the program's work on the GPU");
  return state == CUDA_SUCCESS;
}

int current_architecture() {
  CUdevice device = 0;
  int major = 0;
  int minor = 0;
  READPATH_DRIVER(cuCtxGetDevice, &device);
  READPATH_DRIVER(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                  device);
  READPATH_DRIVER(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                  device);
  return 10 * major + minor;
}

std::vector<Bytes> arguments_of(const LaunchCall& call, CUfunction function) {
  const std::uint8_t* packed = nullptr;
  for (void** key = call.extra; key != nullptr && *key != CU_LAUNCH_PARAM_END; key += 2) {
    if (reinterpret_cast<std::uintptr_t>(*key) == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) {
      packed = static_cast<const std::uint8_t*>(key[1]);
    }
  }
  std::vector<Bytes> arguments;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  const auto describe = READPATH_DRIVER_FUNCTION(cuFuncGetParamInfo);
  while (describe(function, arguments.size(), &offset, &bytes) == CUDA_SUCCESS) {
    if (call.arguments == nullptr && packed == nullptr) {
      throw std::runtime_error("it was launched without its arguments");
    }
    const auto* value = call.arguments != nullptr
                            ? static_cast<const std::uint8_t*>(call.arguments[arguments.size()])
                            : packed + offset;
    arguments.emplace_back(value, value + bytes);
  }
  return arguments;
}

// Under another name first, as another process of the program may be sending the same image.
void write_image(Image& image) {
  const std::filesystem::path file = image_file(folder_setting, image.id());
  const std::filesystem::path draft =
      std::filesystem::path(file).replace_extension(std::to_string(getpid()) + ".image");
  std::error_code told_by_its_absence;
  try {
    require_room(folder_setting, 0, image.bytes().size());
  } catch (const std::runtime_error&) {
    return;
  }
  if (std::ofstream(draft, std::ios::binary) << image.bytes() << std::flush) {
    std::filesystem::rename(draft, file, told_by_its_absence);
  }
}

}  // namespace

Order tell(const Message& message) {
  const auto reply = request(socket_setting, encode(message));
  return reply ? decode_order(*reply) : Order{};
}

bool Recorder::before_launch(const LaunchCall& call) {
  const LaunchedCode code = images.find(call.function);
  const std::uint64_t image = code.image ? code.image->id() : 0;
  Watch& watch = watches_[{image, code.name}];
  Order& order = watch.order;
  if (++watch.launches < order.next_launch && call.shape.threads() < order.next_threads) {
    return false;
  }
  const std::string obstacle = obstacle_to(call, code);
  if (!obstacle.empty() && obstacle == watch.obstacle) return false;
  watch.obstacle = obstacle;

  message_ = {Topic::launch, code.name, image, current_architecture(), obstacle, call.shape};
  message_.snapshot.launch = watch.launches;
  order = tell(message_);
  if (order.send_image) {
    write_image(*code.image);
    order = tell(message_);
  }
  if (order.snapshot == 0) return false;

  message_.topic = Topic::snapshot;
  message_.snapshot.id = order.snapshot;
  try {
    take(call, code, order);
    return true;
  } catch (const std::exception& error) {
    copy_.reset();
    message_.obstacle = error.what();
    tell(message_);
    return false;
  }
}

void Recorder::after_launch(bool queued) {
  try {
    if (!queued) throw std::runtime_error("the driver refused the program's launch");
    if (drains(stream_, kLongestWaitAfter)) copy_->sum_again();
  } catch (const std::exception& error) {
    message_.obstacle = error.what();
  }
  copy_.reset();
  tell(message_);
}

std::string Recorder::obstacle_to(const LaunchCall& call, const LaunchedCode& code) const {
  if (!code.image) return "its code was loaded in a way that the capture does not see";
  if (open_graph_captures == 0) return "";
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (call.stream != CU_STREAM_LEGACY) {
    READPATH_DRIVER_FUNCTION(cuStreamIsCapturing)(call.stream, &status);
  }
  return status == CU_STREAM_CAPTURE_STATUS_NONE
             ? "it was launched while a CUDA graph was being recorded"
             : kInGraph;
}

void Recorder::take(const LaunchCall& call, const LaunchedCode& code, const Order& order) {
  Snapshot& snapshot = message_.snapshot;
  snapshot.arguments = arguments_of(call, code.function);
  READPATH_DRIVER(cuFuncGetAttribute, &snapshot.carveout,
                  CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, code.function);
  stream_ = call.stream;
  if (!drains(stream_, kLongestWaitBefore)) {
    throw std::runtime_error("its stream was still busy after " +
                             std::to_string(kLongestWaitBefore.count()) +
                             " s, perhaps waiting for a later launch");
  }
  copy_.emplace(resources, snapshot, order.most_bytes);
  for (const std::string& symbol : order.symbols) copy_->add_symbol(code.module, symbol);
  copy_->add_arguments();
  if (order.textures) copy_->add_textures();
  copy_->write(memory_file(folder_setting, snapshot.id));
}

}  // namespace readpath::capture

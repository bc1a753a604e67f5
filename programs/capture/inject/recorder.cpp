#include "recorder.hpp"

#include <unistd.h>

#include "ledger.hpp"
#include "settings.hpp"
#include "waits.hpp"
#include "witness/witness.hpp"

namespace readpath::capture {
namespace {

// A launch runs in its stream's context, whichever is current.
class StreamContext {
 public:
  explicit StreamContext(CUstream stream) {
    if (stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD) return;
    CUcontext context = nullptr, current = nullptr;
    READPATH_DRIVER_FUNCTION(cuCtxGetCurrent)(&current);
    pushed_ = READPATH_DRIVER_FUNCTION(cuStreamGetCtx)(stream, &context) == CUDA_SUCCESS &&
              context != current &&
              READPATH_DRIVER_FUNCTION(cuCtxPushCurrent)(context) == CUDA_SUCCESS;
  }
  StreamContext(const StreamContext&) = delete;
  ~StreamContext() {
    CUcontext popped = nullptr;
    if (pushed_) READPATH_DRIVER_FUNCTION(cuCtxPopCurrent)(&popped);
  }

 private:
  bool pushed_ = false;
};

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

void add_attributes(Launch& launch, CUfunction function) {
  const auto attribute = [function](CUfunction_attribute name) {
    int value = 0;
    READPATH_DRIVER(cuFuncGetAttribute, &value, name, function);
    return value;
  };
  launch.carveout = attribute(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
  std::size_t persisting = 0;  // older GPUs have no such limit
  READPATH_DRIVER_FUNCTION(cuCtxGetLimit)(&persisting, CU_LIMIT_PERSISTING_L2_CACHE_SIZE);
  launch.persisting_bytes = persisting;
  if (launch.cluster[0] != 0) return;
  launch.cluster = {
      static_cast<std::uint32_t>(attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH)),
      static_cast<std::uint32_t>(attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT)),
      static_cast<std::uint32_t>(attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH))};
}

Obstacle obstacle_from(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    return {Obstacle::out_of_memory, "the host"};
  }
  return {Obstacle::capture_failed, error.what()};
}

// Under another name first, as another process of the program may be sending the same image.
void write_image(Image& image) {
  const std::filesystem::path file = image_file(settings().folder, image.id());
  const std::filesystem::path draft =
      std::filesystem::path(file).replace_extension(std::to_string(getpid()) + ".image");
  std::error_code told_by_its_absence;
  try {
    require_room(settings().folder, 0, image.bytes().size());
  } catch (const std::runtime_error&) {
    return;
  }
  if (std::ofstream(draft, std::ios::binary) << image.bytes() << std::flush) {
    std::filesystem::rename(draft, file, told_by_its_absence);
  }
}

}  // namespace

bool Recorder::before_launch(const LaunchCall& call) {
  const StreamContext context(call.stream);
  const LaunchedCode code = images.find(call.function);
  const std::uint64_t image = code.image ? code.image->id() : 0;
  Watch& watch = watches_[{image, code.name}];
  ++watch.launches;
  witness_launch(code.name, call.stream);
  if (std::has_single_bit(watch.launches) && wants_arguments()) {
    witness_arguments(watch.arguments_of(call, code.function));
  }
  if (!watch.order.follow) {
    if (open_graph_captures == 0) note_launch(call.correlation, {image});
    return false;
  }
  const Obstacle obstacle = obstacle_to(call, code);
  LaunchNote note = consult(call, code, watch, obstacle);
  if (note.memory != 0 && !take(call, code, watch, [] {})) note.memory = 0;
  if (call.stream != CU_STREAM_LEGACY) note.waits = stream_waits;
  if (obstacle.kind != Obstacle::in_graph) note_launch(call.correlation, note);
  return note.memory != 0;
}

bool Recorder::before_node(const LaunchCall& call, const LaunchedCode& code, const char* refusal,
                           const std::function<void()>& run_up_to_it) {
  Watch& watch = watches_[{code.image ? code.image->id() : 0, code.name}];
  ++watch.launches;
  if (!watch.order.follow) return false;
  const Obstacle obstacle = code.image && refusal != nullptr
                                ? Obstacle{Obstacle::unsteppable, refusal}
                                : obstacle_to(call, code);
  const LaunchNote note = consult(call, code, watch, obstacle);
  if (note.memory == 0 || !take(call, code, watch, run_up_to_it)) return false;
  note_next_node(code.name, note);
  return true;
}

LaunchNote Recorder::consult(const LaunchCall& call, const LaunchedCode& code, Watch& watch,
                             const Obstacle& obstacle) {
  const std::uint64_t image = code.image ? code.image->id() : 0;
  Order& order = watch.order;
  // A launch that could not be captured must not pass for the next, which can.
  const std::uint64_t signature = watch.signature_of(call, code.function) + obstacle.kind;
  const bool runs_now = obstacle.kind != Obstacle::in_graph;  // or it is new when its graph runs
  const bool asks = (runs_now && watch.is_new(signature, call.launch.shape)) ||
                    signature == order.signature || watch.launches >= order.next_launch;
  if (asks) {
    message_ = {Topic::launch, code.name,   image,    current_architecture(),
                obstacle,      call.launch, signature};
    message_.launch.number = watch.launches;
    order = ask(code);
  }
  watch.measure_rooms(call, code, resources.frees);
  return {image, watch.remembers(signature) ? signature : 0, asks ? order.memory : 0};
}

void Recorder::after_launch(bool queued) {
  Obstacle obstacle;
  try {
    const StreamContext context(stream_);
    if (!queued) throw std::runtime_error("the driver refused the program's launch");
    if (drains(stream_)) copy_->sum_again();
    collect_kernel_times();
  } catch (const std::exception& error) {
    obstacle = obstacle_from(error);
  }
  tell_snapshot(obstacle);
}

Obstacle Recorder::obstacle_to(const LaunchCall& call, const LaunchedCode& code) const {
  if (!code.image) return {Obstacle::unseen_code};
  if (open_graph_captures == 0) return {};
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (call.stream != CU_STREAM_LEGACY) {
    READPATH_DRIVER_FUNCTION(cuStreamIsCapturing)(call.stream, &status);
  }
  return {status == CU_STREAM_CAPTURE_STATUS_NONE ? Obstacle::beside_graph : Obstacle::in_graph};
}

int Recorder::cache_preference_of(CUfunction handle, CUfunction function) const {
  for (const void* one : {function, handle}) {
    const auto found = cache_preferences.find(one);
    if (found != cache_preferences.end()) return found->second;
  }
  CUfunc_cache of_context = CU_FUNC_CACHE_PREFER_NONE;
  READPATH_DRIVER(cuCtxGetCacheConfig, &of_context);
  return of_context;
}

Order Recorder::ask(const LaunchedCode& code) {
  if (code.image) {
    message_.holder = code.image->holder().filename();
    message_.built_at = code.image->built_at();
  }
  if (open_graph_captures == 0) collect_kernel_times();  // the answer rests on the times so far
  Order order = tell(message_);
  if (!order.send_image) return order;
  write_image(*code.image);
  return tell(message_);
}

bool Recorder::take(const LaunchCall& call, const LaunchedCode& code, Watch& watch,
                    const std::function<void()>& run_up_to_it) try {
  const Order& order = watch.order;
  Launch& launch = message_.launch;
  began_ = std::chrono::steady_clock::now();
  launch.memory = message_.memory.id = order.memory;
  launch.stream = reinterpret_cast<std::uint64_t>(stream_ = call.stream);
  launch.arguments = watch.arguments_of(call, code.function);
  add_attributes(launch, code.function);
  launch.cache_preference = cache_preference_of(call.function, code.function);
  run_up_to_it();
  if (!drains(stream_)) {
    throw std::runtime_error("its stream was still busy after " +
                             std::to_string(kLongestWait.count()) +
                             " s, perhaps waiting for a later launch");
  }
  let_other_streams_end();  // what they write during the copy would look like a faulty replay
  copy_.emplace(resources, message_.memory, order.most_bytes);
  for (const std::string& symbol : order.symbols) copy_->add_symbol(code.module, symbol);
  copy_->add_arguments(launch.arguments);
  for (const std::uint64_t address : order.addresses) copy_->add_pointer(address);
  if (order.textures) copy_->add_textures();
  copy_->write(memory_file(settings().folder, order.memory), [this](const auto& untaken) {
    Message question = message_;
    question.topic = Topic::reach;
    question.untaken = untaken;
    return tell(question).wanted;
  });
  return true;
} catch (const PastByteCap& cap) {
  message_.bytes_needed = cap.bytes;
  tell_snapshot({Obstacle::byte_cap});
  return false;
} catch (const std::exception& error) {
  tell_snapshot(obstacle_from(error));
  return false;
}

void Recorder::tell_snapshot(const Obstacle& obstacle) {
  copy_.reset();
  message_.topic = Topic::snapshot;
  message_.obstacle = obstacle;
  message_.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  tell(message_);
}

}  // namespace readpath::capture

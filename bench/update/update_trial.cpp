#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <readpath/harness/kernel_info.hpp>
#include <readpath/harness/output.hpp>
#include <readpath/loops/update_job.hpp>
#include <readpath/model/case_keys.hpp>

#include "replay.hpp"
#include "update.hpp"

namespace readpath {
namespace {

using Word = std::uint32_t;

const LaunchShape kShape{1, kUpdateBlock};

// Where the versions wait to be sent.
struct Source {
  std::shared_ptr<const Word> words;
  cudaMemcpyKind kind = cudaMemcpyHostToDevice;
};

Source source_for(const CaseId& id, const std::shared_ptr<const Versions>& versions) {
  const std::vector<Word>& words = versions->words();
  if (id.get(key::kVia) == "device") {
    const auto buffer = std::make_shared<DeviceBuffer<Word>>(words);
    return {{buffer, buffer->data()}, cudaMemcpyDeviceToDevice};
  }
  if (id.at(key::kLaunch) == "stream") return {{versions, words.data()}};

  // The copies of a graph read their source later, which is what pinned memory is for.
  void* pinned = nullptr;
  READPATH_CUDA(cudaMallocHost(&pinned, words.size() * sizeof(Word)));
  std::copy(words.begin(), words.end(), static_cast<Word*>(pinned));
  return {{static_cast<Word*>(pinned), HandleDeleter<cudaFreeHost>{}}};
}

class Updater {
 public:
  Updater(const CaseId& id, std::shared_ptr<const Versions> versions, Receiver receiver)
      : versions_(std::move(versions)),
        receiver_(std::move(receiver)),
        source_(source_for(id, versions_)),
        changes_(id.get(key::kVia) != "unchanged"),
        is_param_(parse_path(id.path) == Path::param) {
    if (id.at(key::kLaunch) != "graph") return;
    replay_.emplace([this](cudaStream_t stream) { send_and_launch(source_.words.get(), stream); });
  }

  void enqueue_one(cudaStream_t stream) {
    const Word* words = source_.words.get() + start_for(++launches_);
    if (!replay_) return send_and_launch(words, stream);

    if (is_param_) {
      receiver_.write(words, source_.kind, stream);
      replay_->set_kernel({const_cast<void*>(receiver_.kernel), kShape.grid, kShape.block, 0,
                           arguments_.data(), nullptr});
    } else if (changes_) {
      replay_->set_copy_source(words, versions_->entries() * sizeof(Word), source_.kind);
    }
    replay_->launch(stream);
  }

  std::optional<std::string> mismatch() const {
    std::vector<Word> expected;
    for (Word warp = 0; warp < kUpdateWarps; ++warp) {
      const Word* probed = versions_->words().data() + probed_entry(job_.entries, warp);
      Word hash = 0;
      for (std::uint64_t launch = 1; launch <= launches_; ++launch) {
        hash = next_hash(hash, probed[start_for(launch)]);
      }
      expected.insert(expected.end(), kWarpSize, hash);
    }
    const auto difference = first_mismatch_on_device(hashes_, expected);
    if (!difference) return std::nullopt;
    return fmt::format("not all of {} launches saw their own contents: {}", launches_, *difference);
  }

 private:
  std::size_t start_for(std::uint64_t launch) const {
    return Versions::start(changes_ ? launch : 0);
  }

  void send_and_launch(const Word* words, cudaStream_t stream) {
    if (changes_) receiver_.write(words, source_.kind, stream);
    launch_kernel(receiver_.kernel, kShape, arguments_.data(), stream);
  }

  std::shared_ptr<const Versions> versions_;
  Receiver receiver_;
  Source source_;
  bool changes_;
  bool is_param_;
  DeviceBuffer<Word> hashes_{std::vector<Word>(kUpdateBlock)};
  UpdateJob job_{static_cast<Word>(versions_->entries()), hashes_.data()};
  std::array<void*, 2> arguments_{&job_, const_cast<void*>(receiver_.argument.get())};
  std::optional<Replay> replay_;
  std::uint64_t launches_ = 0;
};

}  // namespace

Trial update_trial(const CaseId& id, std::shared_ptr<const Versions> versions, Receiver receiver) {
  Trial trial;
  trial.launch.kernel = prepare_kernel(receiver.kernel, kShape);  // loads it ahead of any capture
  if (parse_path(id.path) == Path::param) {
    trial.details["param_bytes"] = static_cast<double>(receiver.argument_bytes);
  }
  const auto updater = std::make_shared<Updater>(id, std::move(versions), std::move(receiver));
  trial.operations = kUpdatesPerSample;
  trial.launch.enqueue = [updater](cudaStream_t stream) {
    for (int i = 0; i < kUpdatesPerSample; ++i) updater->enqueue_one(stream);
  };
  // The hashes cover every launch so far. Poison would erase the evidence against earlier ones.
  trial.check = {[] {}, [updater] { return updater->mismatch(); }};
  return trial;
}

}  // namespace readpath

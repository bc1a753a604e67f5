#include <algorithm>
#include <map>

#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <readpath/cuda/device.hpp>

#include "counters.hpp"
#include "cupti_call.hpp"
#include "cupti_metric_set.hpp"

namespace readpath {
namespace {

constexpr std::size_t kMostKernels = 4;  // in one launch of a trial

// Enabled only while it counts, so that it never slows a timed launch.
class RangeProfiler {
 public:
  RangeProfiler() {
    static const SharedLibrary driver = {"libcuda.so.1"};
    CUpti_RangeProfiler_Enable_Params enable{CUpti_RangeProfiler_Enable_Params_STRUCT_SIZE};
    if (driver.function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent")(&enable.ctx) !=
        CUDA_SUCCESS) {
      throw UnavailableError("the CUDA driver has no current context");
    }
    READPATH_CUPTI(cuptiRangeProfilerEnable, enable);
    profiler_.reset(enable.pRangeProfilerObject);
  }

  /// The metrics that the chip collects in that replay.
  Figures count(const MetricSet& metrics, std::size_t replay, const CounterRequest& request) {
    request.prepare();
    std::vector<std::uint8_t> data = make_counter_data(metrics.names());
    configure(metrics, replay, data);

    auto start =
        about<CUpti_RangeProfiler_Start_Params>(CUpti_RangeProfiler_Start_Params_STRUCT_SIZE);
    READPATH_CUPTI(cuptiRangeProfilerStart, start);
    request.launch();
    auto stop = about<CUpti_RangeProfiler_Stop_Params>(CUpti_RangeProfiler_Stop_Params_STRUCT_SIZE);
    READPATH_CUPTI(cuptiRangeProfilerStop, stop);

    auto decode = about<CUpti_RangeProfiler_DecodeData_Params>(
        CUpti_RangeProfiler_DecodeData_Params_STRUCT_SIZE);
    READPATH_CUPTI(cuptiRangeProfilerDecodeData, decode);
    if (decode.numOfRangeDropped != 0) return {};

    CUpti_RangeProfiler_GetCounterDataInfo_Params info{
        CUpti_RangeProfiler_GetCounterDataInfo_Params_STRUCT_SIZE};
    info.pCounterDataImage = data.data();
    info.counterDataImageSize = data.size();
    READPATH_CUPTI(cuptiRangeProfilerGetCounterDataInfo, info);
    return metrics.evaluate(data, info.numTotalRanges);
  }

 private:
  struct Disable {
    void operator()(CUpti_RangeProfiler_Object* profiler) const {
      CUpti_RangeProfiler_Disable_Params disable{CUpti_RangeProfiler_Disable_Params_STRUCT_SIZE};
      disable.pRangeProfilerObject = profiler;
      READPATH_CUPTI_UNCHECKED(cuptiRangeProfilerDisable, disable);
    }
  };

  template <class Parameters>
  Parameters about(std::size_t struct_size) const {
    Parameters parameters{struct_size};
    parameters.pRangeProfilerObject = profiler_.get();
    return parameters;
  }

  std::vector<std::uint8_t> make_counter_data(std::vector<const char*> names) const {
    auto size = about<CUpti_RangeProfiler_GetCounterDataSize_Params>(
        CUpti_RangeProfiler_GetCounterDataSize_Params_STRUCT_SIZE);
    size.pMetricNames = names.data();
    size.numMetrics = names.size();
    size.maxNumOfRanges = kMostKernels;
    size.maxNumRangeTreeNodes = kMostKernels;
    READPATH_CUPTI(cuptiRangeProfilerGetCounterDataSize, size);

    std::vector<std::uint8_t> data(size.counterDataSize);
    auto image = about<CUpti_RangeProfiler_CounterDataImage_Initialize_Params>(
        CUpti_RangeProfiler_CounterDataImage_Initialize_Params_STRUCT_SIZE);
    image.counterDataSize = data.size();
    image.pCounterData = data.data();
    READPATH_CUPTI(cuptiRangeProfilerCounterDataImageInitialize, image);
    return data;
  }

  void configure(const MetricSet& metrics, std::size_t replay,
                 std::vector<std::uint8_t>& data) const {
    auto config = about<CUpti_RangeProfiler_SetConfig_Params>(
        CUpti_RangeProfiler_SetConfig_Params_STRUCT_SIZE);
    config.configSize = metrics.config().size();
    config.pConfig = metrics.config().data();
    config.counterDataImageSize = data.size();
    config.pCounterDataImage = data.data();
    config.range = CUPTI_AutoRange;
    config.replayMode = CUPTI_UserReplay;
    config.passIndex = replay;
    config.maxRangesPerPass = kMostKernels;
    config.numNestingLevels = config.minNestingLevel = config.targetNestingLevel = 1;
    READPATH_CUPTI(cuptiRangeProfilerSetConfig, config);
  }

  std::unique_ptr<CUpti_RangeProfiler_Object, Disable> profiler_;
};

std::string chip_name() {
  CUpti_Device_GetChipName_Params chip{CUpti_Device_GetChipName_Params_STRUCT_SIZE};
  chip.deviceIndex = current_device();
  READPATH_CUPTI(cuptiDeviceGetChipName, chip);
  return chip.pChipName;
}

// Enabling a profiler is slow, and it then keeps its first configuration. So there is one
// configuration for all paths, and a request runs only the replays that hold its own metrics.
class Reader {
 public:
  explicit Reader(const std::vector<std::string>& metrics)
      : metrics_(chip_name(), metrics), replays_(metrics_.replays()) {}

  std::vector<Figures> read(const std::vector<CounterRequest>& requests) {
    RangeProfiler profiler;
    std::vector<Figures> counters;
    counters.reserve(requests.size());
    for (const CounterRequest& request : requests) counters.push_back(read(profiler, request));
    return counters;
  }

 private:
  Figures read(RangeProfiler& profiler, const CounterRequest& request) {
    Figures wanted;
    for (std::size_t replay = 0; replay < replays_; ++replay) {
      const auto may_be_here = [&](const std::string& metric) {
        const auto known = replay_of_.find(metric);
        return known == replay_of_.end() || known->second == replay;
      };
      if (std::none_of(request.metrics.begin(), request.metrics.end(), may_be_here)) continue;
      const Figures collected = profiler.count(metrics_, replay, request);
      for (const std::string& metric : request.metrics) {
        if (const auto found = collected.find(metric); found != collected.end()) {
          wanted.insert(*found);
          replay_of_.emplace(metric, replay);
        }
      }
    }
    if (wanted.empty()) {
      throw UnavailableError("CUPTI returned no values; check that ncu can profile this GPU");
    }
    return wanted;
  }

  MetricSet metrics_;
  std::size_t replays_;
  std::map<std::string, std::size_t> replay_of_;  // learned from the first request for a metric
};

}  // namespace

CounterReader open_counters(const std::vector<std::string>& metrics) {
  CUpti_Profiler_Initialize_Params initialize{CUpti_Profiler_Initialize_Params_STRUCT_SIZE};
  READPATH_CUPTI(cuptiProfilerInitialize, initialize);
  return [reader = std::make_shared<Reader>(metrics)](const std::vector<CounterRequest>& requests) {
    return reader->read(requests);
  };
}

}  // namespace readpath

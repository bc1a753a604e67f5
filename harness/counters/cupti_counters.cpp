#include <algorithm>
#include <span>

#include <cupti_activity.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <readpath/cuda/device.hpp>

#include "counters.hpp"
#include "cupti_call.hpp"
#include "cupti_metric_set.hpp"

namespace readpath {
namespace {

constexpr std::size_t kMostRanges = 16;  // of one pass

std::string chip_name() {
  CUpti_Device_GetChipName_Params chip{CUpti_Device_GetChipName_Params_STRUCT_SIZE};
  chip.deviceIndex = current_device();
  READPATH_CUPTI(cuptiDeviceGetChipName, chip);
  return chip.pChipName;
}

// Enabling a profiler takes longer than measuring a group, and it then keeps its first
// configuration. So there is one, for all metrics, and it counts only inside a range.
class RangeProfiler {
 public:
  explicit RangeProfiler(MetricSet metrics) : metrics_(std::move(metrics)) {
    static const SharedLibrary driver = {"libcuda.so.1"};
    CUpti_RangeProfiler_Enable_Params enable{CUpti_RangeProfiler_Enable_Params_STRUCT_SIZE};
    if (driver.function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent")(&enable.ctx) !=
        CUDA_SUCCESS) {
      throw UnavailableError("the CUDA driver has no current context");
    }
    READPATH_CUPTI(cuptiRangeProfilerEnable, enable);
    profiler_.reset(enable.pRangeProfilerObject);
    blank_data_ = make_counter_data();
  }

  // An answer is empty if its range was lost.
  std::vector<Figures> count(std::span<const CounterRequest> requests) {
    std::vector<std::uint8_t> data = blank_data_;
    configure(data);
    while (!replay(requests)) {
    }

    auto decode = about<CUpti_RangeProfiler_DecodeData_Params>(
        CUpti_RangeProfiler_DecodeData_Params_STRUCT_SIZE);
    READPATH_CUPTI(cuptiRangeProfilerDecodeData, decode);

    CUpti_RangeProfiler_GetCounterDataInfo_Params info{
        CUpti_RangeProfiler_GetCounterDataInfo_Params_STRUCT_SIZE};
    info.pCounterDataImage = data.data();
    info.counterDataImageSize = data.size();
    READPATH_CUPTI(cuptiRangeProfilerGetCounterDataInfo, info);
    std::vector<Figures> answers(requests.size());
    if (decode.numOfRangeDropped != 0 || info.numTotalRanges != requests.size()) return answers;
    for (std::size_t range = 0; range < requests.size(); ++range) {
      answers[range] = metrics_.evaluate(data, range, requests[range].metrics);
    }
    return answers;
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

  // The chip counts a few metrics at a time. Returns whether it has now seen them all.
  bool replay(std::span<const CounterRequest> requests) const {
    auto start =
        about<CUpti_RangeProfiler_Start_Params>(CUpti_RangeProfiler_Start_Params_STRUCT_SIZE);
    auto stop = about<CUpti_RangeProfiler_Stop_Params>(CUpti_RangeProfiler_Stop_Params_STRUCT_SIZE);
    READPATH_CUPTI(cuptiRangeProfilerStart, start);
    for (std::size_t range = 0; range < requests.size(); ++range) {
      requests[range].prepare();
      in_range(std::to_string(range), requests[range].launch);
    }
    READPATH_CUPTI(cuptiRangeProfilerStop, stop);
    return stop.isAllPassSubmitted != 0;
  }

  void in_range(const std::string& name, const std::function<void()>& launch) const {
    auto push = about<CUpti_RangeProfiler_PushRange_Params>(
        CUpti_RangeProfiler_PushRange_Params_STRUCT_SIZE);
    auto pop =
        about<CUpti_RangeProfiler_PopRange_Params>(CUpti_RangeProfiler_PopRange_Params_STRUCT_SIZE);
    push.pRangeName = name.c_str();
    READPATH_CUPTI(cuptiRangeProfilerPushRange, push);
    launch();
    READPATH_CUPTI(cuptiRangeProfilerPopRange, pop);
  }

  std::vector<std::uint8_t> make_counter_data() const {
    std::vector<const char*> names = metrics_.names();
    auto size = about<CUpti_RangeProfiler_GetCounterDataSize_Params>(
        CUpti_RangeProfiler_GetCounterDataSize_Params_STRUCT_SIZE);
    size.pMetricNames = names.data();
    size.numMetrics = names.size();
    size.maxNumOfRanges = kMostRanges;
    size.maxNumRangeTreeNodes = kMostRanges;
    READPATH_CUPTI(cuptiRangeProfilerGetCounterDataSize, size);

    std::vector<std::uint8_t> data(size.counterDataSize);
    auto image = about<CUpti_RangeProfiler_CounterDataImage_Initialize_Params>(
        CUpti_RangeProfiler_CounterDataImage_Initialize_Params_STRUCT_SIZE);
    image.counterDataSize = data.size();
    image.pCounterData = data.data();
    READPATH_CUPTI(cuptiRangeProfilerCounterDataImageInitialize, image);
    return data;
  }

  void configure(std::vector<std::uint8_t>& data) const {
    auto config = about<CUpti_RangeProfiler_SetConfig_Params>(
        CUpti_RangeProfiler_SetConfig_Params_STRUCT_SIZE);
    config.configSize = metrics_.config().size();
    config.pConfig = metrics_.config().data();
    config.counterDataImageSize = data.size();
    config.pCounterDataImage = data.data();
    config.range = CUPTI_UserRange;
    config.replayMode = CUPTI_UserReplay;
    config.maxRangesPerPass = kMostRanges;
    config.numNestingLevels = config.minNestingLevel = config.targetNestingLevel = 1;
    READPATH_CUPTI(cuptiRangeProfilerSetConfig, config);
  }

  MetricSet metrics_;
  std::unique_ptr<CUpti_RangeProfiler_Object, Disable> profiler_;
  std::vector<std::uint8_t> blank_data_;  // takes 2 ms to make, and next to nothing to copy
};

}  // namespace

CounterReader open_counters(const std::vector<std::string>& metrics,
                            const std::vector<std::string>& optional) {
  CUpti_Profiler_Initialize_Params initialize{CUpti_Profiler_Initialize_Params_STRUCT_SIZE};
  READPATH_CUPTI(cuptiProfilerInitialize, initialize);
  const auto profiler = std::make_shared<RangeProfiler>(metrics_on(chip_name(), metrics, optional));
  return [profiler](const std::vector<CounterRequest>& requests) {
    std::vector<Figures> answers;
    for (std::span left(requests); !left.empty();) {
      const auto batch = left.first(std::min(left.size(), kMostRanges));
      for (Figures& answer : profiler->count(batch)) answers.push_back(std::move(answer));
      left = left.subspan(batch.size());
    }
    return answers;
  };
}

void detach_counters() {
  READPATH_CUDA(cudaDeviceSynchronize());
  CUpti_Profiler_DeInitialize_Params release{CUpti_Profiler_DeInitialize_Params_STRUCT_SIZE};
  READPATH_CUPTI(cuptiProfilerDeInitialize, release);
  check_cupti(READPATH_CUPTI_FUNCTION(cuptiFinalize)(), "cuptiFinalize");
}

}  // namespace readpath

#include "cupti_metric_set.hpp"

#include <cmath>

#include <cupti_profiler_host.h>

#include "cupti_call.hpp"

namespace readpath {
namespace {

std::vector<const char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  return pointers;
}

}  // namespace

MetricSet::MetricSet(const std::string& chip, std::vector<std::string> metrics)
    : metrics_(std::move(metrics)) {
  CUpti_Profiler_Host_Initialize_Params create{CUpti_Profiler_Host_Initialize_Params_STRUCT_SIZE};
  create.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
  create.pChipName = chip.c_str();
  READPATH_CUPTI(cuptiProfilerHostInitialize, create);
  host_.reset(create.pHostObject);

  std::vector<const char*> wanted = names();
  CUpti_Profiler_Host_ConfigAddMetrics_Params add{
      CUpti_Profiler_Host_ConfigAddMetrics_Params_STRUCT_SIZE};
  add.pHostObject = host_.get();
  add.ppMetricNames = wanted.data();
  add.numMetrics = wanted.size();
  READPATH_CUPTI(cuptiProfilerHostConfigAddMetrics, add);

  CUpti_Profiler_Host_GetConfigImageSize_Params size{
      CUpti_Profiler_Host_GetConfigImageSize_Params_STRUCT_SIZE};
  size.pHostObject = host_.get();
  READPATH_CUPTI(cuptiProfilerHostGetConfigImageSize, size);

  config_.resize(size.configImageSize);
  CUpti_Profiler_Host_GetConfigImage_Params image{
      CUpti_Profiler_Host_GetConfigImage_Params_STRUCT_SIZE};
  image.pHostObject = host_.get();
  image.configImageSize = config_.size();
  image.pConfigImage = config_.data();
  READPATH_CUPTI(cuptiProfilerHostGetConfigImage, image);
}

std::vector<const char*> MetricSet::names() const { return c_strings(metrics_); }

Figures MetricSet::evaluate(const std::vector<std::uint8_t>& counter_data, std::size_t range,
                            const std::vector<std::string>& asked_for) const {
  std::vector<std::string> metrics = asked_for;
  std::erase_if(metrics, [this](const std::string& name) {
    return std::find(metrics_.begin(), metrics_.end(), name) == metrics_.end();
  });
  std::vector<const char*> wanted = c_strings(metrics);
  std::vector<double> values(wanted.size());
  CUpti_Profiler_Host_EvaluateToGpuValues_Params evaluation{
      CUpti_Profiler_Host_EvaluateToGpuValues_Params_STRUCT_SIZE};
  evaluation.pHostObject = host_.get();
  evaluation.pCounterDataImage = counter_data.data();
  evaluation.counterDataImageSize = counter_data.size();
  evaluation.rangeIndex = range;
  evaluation.ppMetricNames = wanted.data();
  evaluation.numMetrics = wanted.size();
  evaluation.pMetricValues = values.data();
  READPATH_CUPTI(cuptiProfilerHostEvaluateToGpuValues, evaluation);
  Figures figures;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i])) figures[metrics[i]] = values[i];
  }
  return figures;
}

void MetricSet::Release::operator()(CUpti_Profiler_Host_Object* host) const {
  CUpti_Profiler_Host_Deinitialize_Params release{
      CUpti_Profiler_Host_Deinitialize_Params_STRUCT_SIZE};
  release.pHostObject = host;
  READPATH_CUPTI_UNCHECKED(cuptiProfilerHostDeinitialize, release);
}

MetricSet metrics_on(const std::string& chip, const std::vector<std::string>& metrics,
                     const std::vector<std::string>& optional) {
  std::vector<std::string> all = metrics;
  all.insert(all.end(), optional.begin(), optional.end());
  try {
    return {chip, all};
  } catch (const UnavailableError&) {
    return {chip, metrics};
  }
}

}  // namespace readpath

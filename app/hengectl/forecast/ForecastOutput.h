#pragma once

#include "core/diagnosis/forecast/Forecast.h"

namespace henge {

void printAsText(const Forecast& forecast, bool listsIds);
void printAsJson(const Forecast& forecast);

}  // namespace henge

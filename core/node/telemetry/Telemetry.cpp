#include "core/node/telemetry/Telemetry.h"

namespace henge {

Telemetry::Telemetry(const NodeSettings&, const ServedSegments&) {}

bool Telemetry::isWanted() const { return false; }

void Telemetry::report(QueryReport) {}

void Telemetry::reportFailedLoad(const std::string&, const Error&) {}

}  // namespace henge

#include "core/monitor/metrics/EmitterReceiver.h"

#include "core/base/Json.h"
#include "core/base/Units.h"
#include "core/net/Gzip.h"

namespace henge {

namespace {

ServerReply refusal(int status, const std::string& reason) { return {status, Json().set("error", reason).dump()}; }

}  // namespace

EmitterReceiver::EmitterReceiver(const HostAndPort& address, LatencyStore& store, Listener listener)
    : events_(store),
      listener_(std::move(listener)),
      server_(orThrow(HttpServer::start(address.host, address.port,
                                        [this](const ServerRequest& request) { return answer(request); }))) {}

ServerReply EmitterReceiver::answer(const ServerRequest& request) {
    // Any page that the user visits can post to loopback, and the browser then says so.
    if (request.headers.contains("origin") || request.headers.contains("sec-fetch-site"))
        return refusal(403, "This port takes the events of Druid's HTTP emitter, and nothing from a web page.");
    if (request.method != "POST") {
        ServerReply reply = refusal(405, "This port only takes the posts of Druid's HTTP emitter.");
        reply.headers.emplace_back("Allow", "POST");
        return reply;
    }
    const std::lock_guard lock(mutex_);
    const Result<> outcome =
        attempt([&] { events_.readBatch(orThrow(inflatedIfGzip(request.body, HttpServer::kMaxBodyBytes))); });
    std::string problem;
    if (!outcome) {
        problem = fmt::format("A post from {} was refused. {}", request.peer, outcome.error().message);
    } else if (events_.numSkipped() > 0) {
        problem =
            fmt::format("Skipped {}. The latest: {}", countOf(events_.numSkipped(), "event"), events_.lastFault());
    }
    listener_(events_.numEvents(), problem);
    return outcome ? ServerReply{200, "{}"} : refusal(400, outcome.error().message);
}

}  // namespace henge

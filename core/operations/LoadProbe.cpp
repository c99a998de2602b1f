#include "core/operations/LoadProbe.h"

#include <thread>
#include "core/base/JsonParser.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/Investigation.h"

namespace henge {

namespace {

using Kind = ProbeOutcome::Kind;

/// Short, since a failure that comes while no order waits is lost: the next order only starts the load again.
constexpr std::chrono::milliseconds kPauseBetweenOrders{10};
constexpr uintmax_t kLargestArchiveOpenedHere = uintmax_t{1} << 30;

ProbeOutcome outcomeOf(const Answer& answer) {
    if (answer.status == 204) return {Kind::kNoOutcome};
    if (!answer.isRead()) return {Kind::kNotSent, answer.problem};
    const Json status =
        answer.json.isArray() && !answer.json.asArray().empty() ? answer.json.asArray().front()["status"] : Json();
    if (status["state"] == "FAILED")
        return {Kind::kFailed, status["failureCause"].isString() ? status.text("failureCause") : ""};
    return {status["state"] == "SUCCESS" ? Kind::kSucceeded : Kind::kNoOutcome};
}

/// Only a plain file is tried, since a path from the cluster may name anything here.
std::optional<Result<>> openHere(const Json& record) {
    const Json& spec = record["loadSpec"];
    if (spec["type"] != "local" || !spec["path"].isString()) return std::nullopt;
    const Path path = spec.text("path");
    std::error_code error;
    if (!path.is_absolute() || !std::filesystem::is_directory(path.parent_path(), error)) return std::nullopt;
    if (!std::filesystem::exists(path, error) && !error)
        return Result<>(failed(ErrorCode::kUnavailable, "{} does not exist, though its folder does.", path.string()));
    if (!std::filesystem::is_regular_file(path, error) ||
        std::filesystem::file_size(path, error) > kLargestArchiveOpenedHere)
        return std::nullopt;
    const Json query = Json::Object{{"queryType", "timeBoundary"}, {"dataSource", record["dataSource"]}};
    Result<> opened = queryFiles({path}, query.dump()).map([](const QueryAnswer&) {});
    // What this machine may not read, or Henge cannot, says nothing of the archive.
    if (!opened && (opened.error().code == ErrorCode::kIo || opened.error().code == ErrorCode::kUnsupported))
        return std::nullopt;
    return opened;
}

}  // namespace

ProbeOutcomes probeLoads(Connection& connection, const ProbeTargets& targets, const std::stop_token& stop) {
    ProbeOutcomes outcomes;
    std::map<Question, std::pair<SegmentId, Name>> orders;
    orThrow(investigate(connection, 0, stop, [&](Inquiry& inquiry) {
        for (const auto& target : targets) {
            const auto& [id, server] = target;
            const Answer* record =
                inquiry.ask({Question::Topic::kUsedRecord, inquiry.coordinator(), id.dataSource, {}, id.str()});
            outcomes[target] = {Kind::kNotSent, "The Coordinator does not give the segment's record."};
            if (record && record->isRead())
                orders[{.topic = Question::Topic::kLoadOrder, .server = server, .record = record->json.dump()}] =
                    target;
        }
    }));

    // A server answers PENDING whenever any other load ends, so the order is repeated until it has an outcome.
    for (const Stopwatch stopwatch; !orders.empty() && stopwatch.elapsedMillis() < kProbePatience;
         std::this_thread::sleep_for(kPauseBetweenOrders)) {
        std::vector<Question> questions;
        questions.reserve(orders.size());
        for (const auto& order : orders) questions.push_back(order.first);
        const Evidence answers = connection.gather(questions, stop);
        if (stop.stop_requested()) fail(ErrorCode::kCancelled, "It was cancelled.");
        for (const auto& [question, answer] : answers) {
            const auto target = orders.at(question);
            ProbeOutcome& outcome = outcomes[target] = outcomeOf(*answer);
            if (outcome.kind != Kind::kNoOutcome) orders.erase(question);
            if (outcome.kind != Kind::kFailed) continue;
            connection.learn({target.second, target.first, outcome.text});
            outcome.openedHere = openHere(parseJson(question.record));
        }
    }
    return outcomes;
}

}  // namespace henge

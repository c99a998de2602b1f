#include "core/operations/UnusedSegments.h"

#include "core/base/Units.h"
#include "core/diagnosis/Inquiry.h"
#include "core/model/ListedRecord.h"
#include "core/model/SegmentTableEditor.h"

namespace henge {

namespace {

using enum Question::Topic;

Answer askOne(Connection& connection, const Question& question, const std::stop_token& stop) {
    Answer answer = *connection.gather({question}, stop).at(question);
    if (stop.stop_requested()) fail(ErrorCode::kCancelled, "The listing was cancelled.");
    return answer;
}

std::vector<Name> allDataSources(Connection& connection, Name coordinator, const std::stop_token& stop) {
    const Answer answer = askOne(connection, {kAllDataSourceNames, coordinator}, stop);
    if (!answer.isRead()) fail(ErrorCode::kUnavailable, "{}", answer.problem);
    std::vector<Name> names;
    for (const Json& name : answer.json.asArray()) names.emplace_back(name.asString());
    return names;
}

}  // namespace

Result<UnusedSegmentList> listUnusedSegments(Connection& connection, std::optional<Name> dataSource,
                                             const std::stop_token& stop) {
    return attempt([&] {
        const auto snapshot = connection.snapshot();
        if (snapshot->isStandalone) return UnusedSegmentList();
        const Name leader = Inquiry(*snapshot, {}, connection.clock()).coordinator();
        if (leader.isEmpty()) fail(ErrorCode::kUnavailable, "No Coordinator leads.");
        const std::vector<Name> names =
            dataSource ? std::vector{*dataSource} : allDataSources(connection, leader, stop);
        UnusedSegmentList list;
        std::vector<std::string> cut;
        std::vector<std::string> unread;
        Answer refusal;
        for (const Name name : names) {
            if (list.segments.size() >= UnusedSegmentList::kCapacity) {
                list.gaps = fmt::format("The list ends before \"{}\"; list a later datasource alone. ", name.str());
                break;
            }
            const Answer answer = askOne(connection, {kUnusedSegments, leader, name, kEternity}, stop);
            if (!answer.isRead()) {
                refusal = answer;
                unread.push_back(name.str());
                continue;
            }
            for (const Json& entry : answer.json.asArray())
                list.segments.push_back(SegmentSummary::fromJson(recordIn(entry)));
            if (std::ssize(answer.json.asArray()) >= Question::kMaxUnused) cut.push_back(name.str());
        }
        if (!unread.empty() && unread.size() == names.size()) {
            fail(ErrorCode::kUnavailable, "{}",
                 refusal.status == 404 ? "This release of Druid cannot list unused segments." : refusal.problem);
        }
        if (!cut.empty())
            list.gaps += fmt::format("Only {} each are listed of {}. ", formatCount(Question::kMaxUnused), listed(cut));
        if (!unread.empty())
            list.gaps += fmt::format("Those of {} could not be read. {}", listed(unread), refusal.problem);
        std::ranges::sort(list.segments, {}, &SegmentSummary::id);
        return list;
    });
}

std::shared_ptr<const ClusterSnapshot> withUnusedSegments(const ClusterSnapshot& snapshot,
                                                          const std::vector<SegmentSummary>& unused) {
    SegmentTableEditor editor(snapshot.segments);
    for (const SegmentSummary& segment : unused) {
        if (!editor.find(segment.id)) editor.put({segment, Usage::kUnused});
    }
    auto merged = std::make_shared<ClusterSnapshot>(snapshot);
    merged->segments = editor.publish();
    return merged;
}

}  // namespace henge

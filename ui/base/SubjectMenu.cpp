#include "ui/base/SubjectMenu.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

#include "core/operations/PageCacheUse.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

void addWish(QMenu& menu, Commands& commands, const QString& text, bool isEnabled, std::function<Action()> wish) {
    menu.addAction(text, &commands, [&commands, wish = std::move(wish)] { emit commands.actionWanted(wish()); })
        ->setEnabled(isEnabled);
}

void addCopy(QMenu& menu, const QString& label, const std::string& text) {
    menu.addAction(label, [text] { QGuiApplication::clipboard()->setText(toQt(text)); });
}

void addPageCacheChanges(QMenu& menu, const PageContext& context,
                         const std::shared_ptr<const std::vector<SegmentId>>& ids) {
    const Sources& sources = context.sources;
    if (!sources.node() || !(sources.isEmbeddedShown() || sources.isJoined())) return;
    const auto held = sources.node()->snapshot();
    const bool isHeld =
        std::ranges::any_of(*ids, [&](const SegmentId& id) { return held->segments.find(id) != nullptr; });
    if (!isHeld && !sources.isEmbeddedShown()) return;
    const QString place = sources.isEmbeddedShown() ? "" : " on this machine";
    Commands* commands = &context.commands;
    for (const auto& entry : {std::pair{"Warm", PageCacheChange::kWarm}, {"Evict from RAM", PageCacheChange::kEvict}}) {
        menu.addAction(entry.first + place, commands,
                       [commands, change = entry.second, ids] { emit commands->pageCacheChangeWanted(change, *ids); })
            ->setEnabled(isHeld);
    }
    menu.addSeparator();
}

}  // namespace

ChosenHistoricals::ChosenHistoricals(const Sources& sources, const std::vector<Name>& servers) {
    if (sources.isEmbeddedShown()) return;
    const auto snapshot = sources.snapshot();
    const bool isKnown = sources.coordination() != nullptr;
    for (const Name server : std::set(servers.begin(), servers.end())) {
        if (!snapshot->findHistorical(server)) continue;
        all.push_back(server);
        if (!sources.isDraining(server)) toDrain.push_back(server);
        if (!isKnown || sources.isDraining(server)) draining.push_back(server);
    }
}

void addSegmentChanges(QMenu& menu, const PageContext& context, std::vector<SegmentId> segments) {
    if (context.sources.isPast()) return menu.addAction("The past cannot be changed")->setEnabled(false);
    Commands& commands = context.commands;
    const auto ids = std::make_shared<const std::vector<SegmentId>>(std::move(segments));
    const auto snapshot = context.sources.snapshot();
    const bool isOne = ids->size() == 1;
    const SegmentRow* row = isOne ? snapshot->segments.find(ids->front()) : nullptr;
    const bool mayBeServed = isOne ? row && (!row->servers.empty() || !snapshot->knowsAllCopies()) : !ids->empty();
    addPageCacheChanges(menu, context, ids);
    if (context.sources.isEmbeddedShown()) {
        addWish(menu, commands, "Drop…", mayBeServed, [ids] { return DropSegments{*ids}; });
        return;
    }
    addWish(menu, commands, "Load on a server…", !ids->empty(), [ids] { return LoadSegments{*ids}; });
    addWish(menu, commands, "Drop from a server…", mayBeServed, [ids] { return DropSegments{*ids}; });
    menu.addSeparator();

    const Name first = ids->empty() ? Name() : ids->front().dataSource;
    const bool isMixed = std::ranges::any_of(*ids, [&](const SegmentId& id) { return id.dataSource != first; });
    const Name dataSource = isMixed ? Name() : first;
    const bool isUsed = row && (row->usage == Usage::kUsed || row->usage == Usage::kOvershadowed);
    for (const bool wantsUsed : {true, false}) {
        const QString label = wantsUsed ? "Mark used" : "Mark unused";
        addWish(menu, commands, label + (isMixed ? " (one datasource at a time)" : "…"),
                !dataSource.isEmpty() && !(wantsUsed && isUsed),
                [=] { return MarkSegments{dataSource, wantsUsed, *ids}; });
    }
    addWish(menu, commands, "Mark by interval…", true, [dataSource] { return MarkSegments{dataSource}; });
}

void addServerChanges(QMenu& menu, const PageContext& context, const std::vector<Name>& servers) {
    Commands& commands = context.commands;
    const ChosenHistoricals chosen(context.sources, servers);
    if (chosen.all.empty()) return;
    menu.addAction("Preview the loss", &commands, [&commands, chosen] { emit commands.lossPreviewWanted(chosen.all); });
    addWish(menu, commands, "Drain…", !chosen.toDrain.empty(), [chosen] { return DrainServers{chosen.toDrain}; });
    addWish(menu, commands, "Cancel the drain…", !chosen.draining.empty(),
            [chosen] { return DrainServers{chosen.draining, true}; });
}

void addSubjectEntries(QMenu& menu, const PageContext& context, const std::vector<Subject>& subjects) {
    Commands& commands = context.commands;
    std::vector<SegmentId> segments;
    segments.reserve(subjects.size());
    std::vector<Name> servers;
    for (const Subject& subject : subjects) {
        if (const auto* segment = std::get_if<SegmentId>(&subject)) segments.push_back(*segment);
        if (const auto* server = std::get_if<ServerRef>(&subject)) servers.push_back(server->name);
    }
    // A queue or a log can name one segment in several rows.
    if (!segments.empty() && std::ranges::adjacent_find(segments, std::not_equal_to()) == segments.end())
        segments.resize(1);

    if (segments.size() == 1) {
        const SegmentId id = segments.front();
        menu.addAction("Explain", &commands, [&commands, id] { emit commands.explanationWanted(id, false); });
        addCopy(menu, "Copy id", id.str());
    } else if (segments.empty() && servers.size() == 1) {
        addCopy(menu, "Copy name", servers.front().str());
    }
    if (context.sources.isPast()) return;
    if (!menu.isEmpty()) menu.addSeparator();
    if (segments.empty()) {
        addServerChanges(menu, context, servers);
    } else {
        addSegmentChanges(menu, context, std::move(segments));
    }
}

}  // namespace henge

#include "app/hengectl/actions/CommandText.h"

#include <algorithm>

namespace henge {

namespace {

std::string option(std::string_view name, std::string_view value) {
    if (value.empty()) return "";
    return std::string(" ").append(name).append(value.starts_with('-') ? "=" : " ").append(shellQuoted(value));
}

std::string idsOf(const std::vector<SegmentId>& segments) {
    std::string text;
    for (const SegmentId& id : segments) {
        // As a bare argument, it would be taken for an option.
        text += id.dataSource.str().starts_with('-') ? option("--segment", id.str()) : " " + shellQuoted(id.str());
    }
    return text;
}

struct Words {
    std::string operator()(const LoadSegments& load) const {
        std::string text = "load" + idsOf(load.segments);
        for (const std::string& file : load.files) text += " " + shellQuoted(file);
        if (!load.files.empty()) return text;
        return text + option("--server", load.server.isEmpty() ? "HOST:PORT" : load.server.str());
    }
    std::string operator()(const DropSegments& drop) const {
        return "drop" + idsOf(drop.segments) + option("--server", drop.server.str());
    }
    std::string operator()(const MarkSegments& mark) const {
        const std::string command = mark.isUsed ? "mark-used" : "mark-unused";
        if (!mark.interval) return command + idsOf(mark.segments);
        return command + option("--datasource", mark.dataSource.str()) +
               option("--interval", formatInterval(*mark.interval));
    }
    std::string operator()(const SaveRules& save) const {
        return "set-rules" + option("--datasource", save.dataSource.str()) + " " + shellQuoted(save.rules.dump()) +
               option("--based-on", save.basedOn ? save.basedOn->dump() : "");
    }
    std::string operator()(const DrainServers& drain) const {
        std::string text = drain.isCancel ? "drain --cancel" : "drain";
        for (const Name server : drain.servers) text += " " + shellQuoted(server.str());
        return text;
    }
    std::string operator()(const PauseCoordination& pause) const { return pause.isPaused ? "pause" : "resume"; }
};

}  // namespace

std::string shellQuoted(std::string_view text) {
    const auto isPlain = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || std::string_view("_-.,:/@+").find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain)) return std::string(text);
    std::string quoted = "'";
    for (const char letter : text) quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return quoted + "'";
}

std::string commandFor(const Action& action) { return "hengectl " + std::visit(Words(), action); }

}  // namespace henge

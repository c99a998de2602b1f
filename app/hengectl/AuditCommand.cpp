#include <CLI/CLI.hpp>
#include <span>
#include "app/hengectl/CommandLine.h"
#include "app/hengectl/Output.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/audit/CacheAudit.h"

namespace henge {

namespace {

/// For each kind, in text. JSON lists all.
constexpr size_t kMaxListed = 20;

struct AuditArguments {
    std::vector<std::string> locations;
    std::optional<std::string> infoFolder;
    bool listsAll = false;
};

Json toJson(const AuditFinding& finding) {
    const AuditWording wording = wordingOf(finding.kind);
    return Json::Object{
        {"kind", wording.code},
        {"id", finding.segment ? Json(finding.segment->str()) : Json()},
        {"path", finding.path},
        {"size", finding.numBytes},
        {"problem", fmt::format("{}{}{}", wording.meaning, finding.detail.empty() ? "" : " ", finding.detail)},
        {"remedy", wording.remedy}};
}

void printJson(const CacheAudit& audit) {
    print(fmt::format(
        R"({{"segments":{},"size":{},"descriptors":{},"notOpened":{},"comparedWithCluster":{},"unknown":{},"findings":)",
        audit.held.numSegments, audit.held.numBytes, audit.numDescriptors, audit.numNotOpened,
        audit.isComparedWithCluster, Json(Json::Array(audit.unknowns.begin(), audit.unknowns.end())).dump()));
    JsonListPrinter list;
    for (const AuditFinding& finding : audit.findings) list.add(toJson(finding));
    list.finish();
    print("}\n");
}

/// All are of one kind.
void printGroup(std::span<const AuditFinding> findings, bool listsAll) {
    const AuditWording wording = wordingOf(findings.front().kind);
    Holding total;
    for (const AuditFinding& finding : findings) total.add(1, finding.numBytes);
    print(fmt::format("{}: {}, {}\n  {}\n  To do: {}\n", wording.title, formatCount(total.numSegments),
                      formatBytes(total.numBytes), wording.meaning, wording.remedy));
    const size_t numListed = listsAll ? findings.size() : std::min(findings.size(), kMaxListed);
    for (const AuditFinding& finding : findings.first(numListed)) {
        print(fmt::format("  {:>10}  {}\n", formatBytes(finding.numBytes), printable(finding.path)));
        if (!finding.detail.empty()) print(fmt::format("  {:10}  {}\n", "", printable(finding.detail)));
    }
    if (numListed < findings.size())
        print(fmt::format("  and {} more, which --all lists\n", findings.size() - numListed));
    print("\n");
}

void printText(const CacheAudit& audit, bool listsAll) {
    for (auto first = audit.findings.begin(); first != audit.findings.end();) {
        const auto end = std::ranges::upper_bound(audit.findings, first->kind, {}, &AuditFinding::kind);
        printGroup({first, end}, listsAll);
        first = end;
    }
    print(audit.summary() + "\n");
}

ExitCode showAudit(const Options& options, const AuditArguments& arguments) {
    AuditRequest request{.locations = {arguments.locations.begin(), arguments.locations.end()},
                         .infoFolder = arguments.infoFolder,
                         .onlyDataSource = options.dataSourceName()};
    if (options.cluster) {
        request.cluster =
            options.connect({.hasInventories = false, .hasLoadQueues = false, .dataSource = request.onlyDataSource})
                ->snapshot();
    }
    AuditProgress progress;
    const CacheAudit audit = orThrow(auditCache(request, progress, {}));
    if (options.dataSource && audit.held.numSegments + audit.numDescriptors == 0 && audit.unknowns.empty()) {
        fail(ErrorCode::kInvalidInput, "The cache holds nothing of the datasource \"{}\".", *options.dataSource);
    }
    options.isJson ? printJson(audit) : printText(audit, arguments.listsAll);
    for (const std::string& unknown : audit.unknowns) printNote(unknown);
    if (!audit.unknowns.empty()) return ExitCode::kCouldNotWork;
    return audit.findings.empty() ? ExitCode::kAllWell : ExitCode::kFoundProblem;
}

}  // namespace

void addAuditCommand(CommandLine& commandLine) {
    const auto arguments = std::make_shared<AuditArguments>();
    CLI::App* audit = commandLine.add("audit", "Check a segment cache, Henge's or Druid's, without changing it",
                                      [=](const Options& options) { return showAudit(options, *arguments); });
    audit->add_option("DIR", arguments->locations, "Each of one server's druid.segmentCache.locations")
        ->type_name("")
        ->required();
    audit->add_option("--info-dir", arguments->infoFolder, "Its druid.segmentCache.infoDir, if that is set")
        ->type_name("DIR");
    audit->add_flag("--all", arguments->listsAll, "List every finding, and not only the first of each kind");
}

}  // namespace henge

#include "core/operations/audit/AuditFinding.h"

namespace henge {

AuditWording wordingOf(AuditFinding::Kind kind) {
    using enum AuditFinding::Kind;
    switch (kind) {
        case kBroken:
            return {"broken", "Does not open", "The files are not a whole segment, so its load or its queries fail.",
                    "Stop the server, and delete the folder and its descriptor. The Coordinator has it loaded again.",
                    false};
        case kWrongSize:
            return {"wrong-size", "Wrong size", "The files do not add up to the segment's size.",
                    "Compare them with deep storage. If they differ, stop the server, and delete the folder and its "
                    "descriptor.",
                    false};
        case kMissingFiles:
            return {"missing-files", "No files", "A descriptor lists a segment that none of these locations holds.",
                    "Check that every location was named and is mounted. The next start forgets the segment, and the "
                    "Coordinator has it loaded again.",
                    false};
        case kUnreadableDescriptor:
            return {"unreadable-descriptor", "Unreadable descriptor",
                    "A start skips the descriptor, and does not serve its segment.",
                    "Delete the descriptor: Druid does not write over it when it loads the segment again.", false};
        case kMisnamedDescriptor:
            return {"misnamed-descriptor", "Misnamed descriptor",
                    "A start skips a descriptor that is not named by its segment's id.",
                    "Rename it to that id, or delete it if there is one of that name.", false};
        case kHalfFinished:
            return {"half-finished", "Half-finished download", "A download began and has not ended.",
                    "If the server is not loading it now, delete the folder."};
        case kOrphan:
            return {"orphan", "Orphan",
                    "No descriptor lists the segment, so it is not served, and no limit counts its bytes.",
                    "If the server is not loading it now, delete the folder."};
        case kDuplicate:
            return {"duplicate", "Duplicate", "The segment has another folder, and only one is served.",
                    "Stop the server, and delete this folder."};
        case kUnused:
            return {"unused", "No longer used", "The cluster does not list the segment as used.",
                    "The Coordinator has a running server drop it. If it stays, check that coordination is not paused, "
                    "that this is the cache's cluster, and that you may read the datasource."};
        case kOvershadowed:
            return {"overshadowed", "Overshadowed", "A newer version has replaced the segment.",
                    "The Coordinator marks it unused and has it dropped. If it stays, check that coordination is not "
                    "paused."};
        case kStray: break;
    }
    return {"stray", "Stray files", "They are no part of a segment cache's layout.",
            "Find out what put them there, and move or delete them."};
}

}  // namespace henge

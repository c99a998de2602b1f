#include "core/base/ReplaceFile.h"

namespace henge {

void replaceFile(const Path& path, std::string_view bytes) {
    namespace fs = std::filesystem;
    const Path target = fs::weakly_canonical(fs::absolute(path));
    fs::create_directories(target.parent_path());
    const TemporaryFolder drafts(target.parent_path());
    const Path draft = drafts.path() / target.filename();
    writeFile(draft, bytes);
    fs::permissions(
        draft, fs::exists(target) ? fs::status(target).permissions() : fs::perms::owner_read | fs::perms::owner_write);
    fs::rename(draft, target);
}

}  // namespace henge

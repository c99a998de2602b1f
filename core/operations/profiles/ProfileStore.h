#pragma once

#include <map>
#include <optional>
#include <vector>
#include "core/base/Files.h"
#include "core/base/Json.h"
#include "core/client/ClusterAddress.h"

namespace henge {

/// The first is the default.
inline constexpr std::array<std::string_view, 6> kProfileColors{"blue", "green", "yellow", "orange", "red", "purple"};

/// $XDG_CONFIG_HOME/henge/profiles.json, or the same under ~/.config.
Path userProfilesFile();

/// Saved addresses, each with a name and a colour, and never with a secret. Every call reads the file anew, and throws
/// a Failure; a file that cannot be read is never overwritten.
class ProfileStore {
public:
    explicit ProfileStore(Path file = userProfilesFile()) : file_(std::move(file)) {}

    /// By name.
    std::vector<ClusterAddress> list() const;
    ClusterAddress find(std::string_view name) const;

    /// Adds it, or replaces the one of its name. Returns it as it is stored: with absolute paths, and no secrets.
    ClusterAddress save(ClusterAddress profile) const;
    void remove(std::string_view name) const;

private:
    void write(const std::vector<ClusterAddress>& profiles) const;

    Path file_;
};

/// Its name, its colour and the settings that it has.
Json profileJson(const ClusterAddress& profile);

/// The address that a command line gives, with the environment's secrets; nothing if it names no cluster. `given` has
/// the values of kAddressSettings and of "profile", by name. Throws kInvalidInput.
std::optional<ClusterAddress> addressFromOptions(const std::map<std::string, std::vector<std::string>>& given);

}  // namespace henge

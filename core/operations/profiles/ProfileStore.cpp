#include "core/operations/profiles/ProfileStore.h"

#include <fmt/format.h>
#include <algorithm>
#include <cstdlib>
#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/ReplaceFile.h"
#include "core/base/Text.h"
#include "core/client/ClusterRoute.h"

namespace henge {

namespace {

constexpr int64_t kFormatVersion = 1;
constexpr size_t kLongestName = 60;
constexpr std::array kFileSettings{&ClusterAddress::authorityFile, &ClusterAddress::certificateFile,
                                   &ClusterAddress::keyFile};

void checkLabel(const ClusterAddress& profile) {
    const std::string& name = profile.profileName;
    if (name.empty() || name.size() > kLongestName || printable(name) != name)
        fail(ErrorCode::kInvalidInput, "A profile needs a name of one line, with at most {} bytes.", kLongestName);
    if (std::ranges::count(kProfileColors, profile.profileColor) == 0) {
        fail(ErrorCode::kInvalidInput, "\"{}\" is not a profile's colour; choose from {}.",
             printable(profile.profileColor), fmt::join(kProfileColors, ", "));
    }
}

/// A relative path is taken from `folder`.
ClusterAddress readProfile(const Json& json, const Path& folder) {
    ClusterAddress profile{.profileName = json.text("name"),
                           .profileColor = json.optionalText("color").value_or(std::string(kProfileColors[0]))};
    checkLabel(profile);
    for (const auto& [key, value] : json.asObject()) {
        if (key == "name" || key == "color") continue;
        const auto* setting = std::ranges::find(kAddressSettings, key, &AddressSetting::name);
        if (setting == kAddressSettings.end()) {
            fail(ErrorCode::kInvalidInput, "The profile \"{}\" has the unknown setting \"{}\"{}.", profile.profileName,
                 printable(key), asciiLower(key).ends_with("password") ? "; a profile holds no secrets" : "");
        }
        profile.*setting->value = json.text(key);
    }
    for (const auto file : kFileSettings) {
        if (!(profile.*file).empty()) profile.*file = folder / (profile.*file);
    }
    return profile;
}

}  // namespace

Path userProfilesFile() {
    const char* config = std::getenv("XDG_CONFIG_HOME");
    const char* home = std::getenv("HOME");
    return (config && *config ? Path(config) : Path(home ? home : ".") / ".config") / "henge/profiles.json";
}

Json profileJson(const ClusterAddress& profile) {
    Json json = Json::Object{{"name", profile.profileName}, {"color", profile.profileColor}};
    for (const AddressSetting& setting : kAddressSettings) {
        if (setting.isSetIn(profile)) json.set(setting.name, profile.*setting.value);
    }
    return json;
}

std::vector<ClusterAddress> ProfileStore::list() const {
    auto profiles = attempt([&] {
        std::vector<ClusterAddress> read;
        if (!std::filesystem::exists(file_)) return read;
        const Json json = parseTypedJson(readFile(file_));
        if (const int64_t version = json.integer("version"); version != kFormatVersion)
            fail(ErrorCode::kUnsupported, "It has format {}, and this Henge reads format {}.", version, kFormatVersion);
        for (const Json& each : json.list("profiles")) read.push_back(readProfile(each, file_.parent_path()));
        std::ranges::sort(read, {}, &ClusterAddress::profileName);
        if (const auto twin = std::ranges::adjacent_find(read, {}, &ClusterAddress::profileName); twin != read.end())
            fail(ErrorCode::kInvalidInput, "Two profiles are named \"{}\".", twin->profileName);
        return read;
    });
    if (!profiles) fail(profiles.error().code, "Cannot read {}. {}", file_.string(), profiles.error().message);
    return std::move(*profiles);
}

ClusterAddress ProfileStore::find(std::string_view name) const {
    std::vector<std::string> names;
    for (const ClusterAddress& profile : list()) {
        if (profile.profileName == name) return profile;
        names.push_back(profile.profileName);
    }
    fail(ErrorCode::kInvalidInput, "There is no profile \"{}\"; {} has {}.", printable(name), file_.string(),
         names.empty() ? "none" : fmt::to_string(fmt::join(names, ", ")));
}

ClusterAddress ProfileStore::save(ClusterAddress profile) const {
    profile.profileName = std::string(trimmed(profile.profileName));
    if (profile.profileColor.empty()) profile.profileColor = kProfileColors[0];
    checkLabel(profile);
    // This also refuses a password inside the URL, the user or the proxy.
    const ClusterRoute wellFormed(profile);
    for (const AddressSecret& secret : kAddressSecrets) (profile.*secret.value).clear();
    for (const auto file : kFileSettings) {
        if (!(profile.*file).empty()) profile.*file = std::filesystem::absolute(profile.*file);
    }
    if (!profile.url.empty()) profile.url = wellFormed.url();
    std::vector<ClusterAddress> profiles = list();
    std::erase_if(profiles, [&](const ClusterAddress& each) { return each.profileName == profile.profileName; });
    profiles.push_back(profile);
    write(profiles);
    return profile;
}

void ProfileStore::remove(std::string_view name) const {
    std::vector<ClusterAddress> profiles = list();
    std::erase(profiles, find(name));
    write(profiles);
}

void ProfileStore::write(const std::vector<ClusterAddress>& profiles) const {
    Json::Array entries;
    for (const ClusterAddress& profile : profiles) entries.push_back(profileJson(profile));
    replaceFile(file_, indented(Json::Object{{"version", kFormatVersion}, {"profiles", entries}}) + "\n");
}

std::optional<ClusterAddress> addressFromOptions(const std::map<std::string, std::vector<std::string>>& given) {
    if (given.empty()) return std::nullopt;
    for (const auto& [name, values] : given) {
        // An unset shell variable must not quietly select the embedded node.
        if (name != "base-path" && std::ranges::count(values, "") > 0)
            fail(ErrorCode::kInvalidInput, "--{} is empty.", name);
        if (name != "map" && values.size() > 1) fail(ErrorCode::kInvalidInput, "--{} is given twice.", name);
        // Or a profile's password could go to another cluster.
        if (name != "profile" && given.contains("profile"))
            fail(ErrorCode::kInvalidInput, "A profile is a whole address, so leave --{} out.", name);
        if ((name == "base-path" || name == "zk-user") && !given.contains("zk"))
            fail(ErrorCode::kInvalidInput, "--{} needs --zk.", name);
        if (name != "profile" && !given.contains("zk") && !given.contains("url"))
            fail(ErrorCode::kInvalidInput, "--{} needs --zk or --url.", name);
    }
    ClusterAddress address = given.contains("profile") ? ProfileStore().find(given.at("profile")[0]) : ClusterAddress();
    for (const AddressSetting& setting : kAddressSettings) {
        if (const auto values = given.find(setting.name); values != given.end())
            address.*setting.value = fmt::to_string(fmt::join(values->second, ","));
    }
    return withEnvironmentSecrets(ClusterRoute(address).address());
}

}  // namespace henge

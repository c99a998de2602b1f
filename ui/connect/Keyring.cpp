#include "ui/connect/Keyring.h"

#include <qt6keychain/keychain.h>
#include <algorithm>
#include <map>
#include "core/base/JsonParser.h"

namespace henge {

namespace {

constexpr const char* kService = "henge";

std::map<std::string, Json>& entriesOfThisRun() {
    static std::map<std::string, Json> entries;
    return entries;
}

bool usesSecrets(const ClusterAddress& profile) {
    return !profile.profileName.empty() && std::ranges::any_of(kAddressSecrets, [&](const AddressSecret& secret) {
        return !(profile.*secret.owner).empty();
    });
}

ClusterAddress filledFrom(const Json& entry, ClusterAddress profile) {
    if (entry["cluster"] != keyOf(profile).value_or("")) return profile;
    for (const AddressSecret& secret : kAddressSecrets) {
        if ((profile.*secret.value).empty() && entry[secret.variable].isString())
            profile.*secret.value = entry.text(secret.variable);
    }
    return profile;
}

/// It deletes itself when it has finished.
template <class KeyringJob>
KeyringJob* makeJob(const ClusterAddress& profile) {
    auto* job = new KeyringJob(kService);
    job->setInsecureFallback(false);
    job->setKey(QString::fromStdString("profile/" + profile.profileName));
    return job;
}

}  // namespace

void recallSecrets(const ClusterAddress& profile, QObject* receiver, const std::function<void(ClusterAddress)>& done) {
    if (!usesSecrets(profile)) return done(profile);
    if (const auto entry = entriesOfThisRun().find(profile.profileName); entry != entriesOfThisRun().end())
        return done(filledFrom(entry->second, profile));
    auto* job = makeJob<QKeychain::ReadPasswordJob>(profile);
    QObject::connect(job, &QKeychain::Job::finished, receiver, [job, profile, done] {
        done(filledFrom(attempt([&] { return parseJson(job->textData().toStdString()); }).value_or(Json()), profile));
    });
    job->start();
}

void keepSecrets(const ClusterAddress& profile, QObject* receiver, const std::function<void()>& onNoKeyring) {
    Json entry;
    for (const AddressSecret& secret : kAddressSecrets) {
        if (!(profile.*secret.value).empty()) entry.set(secret.variable, profile.*secret.value);
    }
    if (!usesSecrets(profile) || entry.isNull()) return;
    entry.set("cluster", keyOf(profile).value_or(""));
    if (std::exchange(entriesOfThisRun()[profile.profileName], entry) == entry) return;
    auto* job = makeJob<QKeychain::WritePasswordJob>(profile);
    job->setTextData(QString::fromStdString(entry.dump()));
    QObject::connect(job, &QKeychain::Job::finished, receiver, [job, onNoKeyring] {
        if (job->error() != QKeychain::NoError) onNoKeyring();
    });
    job->start();
}

void forgetSecrets(const ClusterAddress& profile) {
    entriesOfThisRun().erase(profile.profileName);
    if (usesSecrets(profile)) makeJob<QKeychain::DeletePasswordJob>(profile)->start();
}

}  // namespace henge

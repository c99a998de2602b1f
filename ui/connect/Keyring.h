#pragma once

#include <functional>
#include "core/client/ClusterAddress.h"

class QObject;

namespace henge {

// Profiles' secrets, in the system's keyring and for this run in memory. Nothing here blocks, and nothing is called
// back once `receiver` is gone.

/// Fills in what a profile lacks. Secrets that were kept for another address under the same name are left out.
void recallSecrets(const ClusterAddress& profile, QObject* receiver, const std::function<void(ClusterAddress)>& done);

/// `onNoKeyring` is called if they are kept for this run only.
void keepSecrets(const ClusterAddress& profile, QObject* receiver, const std::function<void()>& onNoKeyring);

void forgetSecrets(const ClusterAddress& profile);

}  // namespace henge

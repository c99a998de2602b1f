#pragma once

#include "core/client/ClusterAddress.h"

class QWidget;

namespace henge {

struct PageContext;

/// `askForCluster` offers it from now on, without its secrets.
void rememberCluster(const ClusterAddress& address);

/// Opens the connection dialog over `parent`, and returns at once.
void askForCluster(const PageContext& context, QWidget* parent);

/// Connects with the secrets of the keyring, or opens the dialog for a password that it lacks. Returns at once.
void connectOrAsk(const PageContext& context, const ClusterAddress& address, QWidget* parent);

}  // namespace henge

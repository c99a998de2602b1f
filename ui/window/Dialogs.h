#pragma once

class QWidget;

namespace henge {

class Commands;
struct PageContext;
struct ClusterAddress;

/// `askForCluster` offers it from now on.
void rememberCluster(const ClusterAddress& address);

// Each opens a dialog over `parent` and returns at once.

void askForCluster(const PageContext& context, QWidget* parent);
void askForFiles(Commands& commands, QWidget* parent);
void askForFolder(Commands& commands, QWidget* parent);

}  // namespace henge

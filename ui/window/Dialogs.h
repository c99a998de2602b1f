#pragma once

class QWidget;

namespace henge {

class Commands;
class Sources;
struct ClusterAddress;

/// `askForCluster` offers it from now on.
void rememberCluster(const ClusterAddress& address);

// Each opens a dialog over `parent` and returns at once.

void askForCluster(Sources& sources, QWidget* parent);
void askForFiles(Commands& commands, QWidget* parent);
void askForFolder(Commands& commands, QWidget* parent);

}  // namespace henge

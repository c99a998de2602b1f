#pragma once

#include <vector>

#include "core/model/SegmentId.h"

class QWidget;

namespace henge {

class Sources;
struct ClusterAddress;

/// `askForCluster` offers it from now on.
void rememberCluster(const ClusterAddress& address);

// Each opens a dialog over `parent` and returns at once.

void askForCluster(Sources& sources, QWidget* parent);
void askForFiles(Sources& sources, QWidget* parent);
void askForFolder(Sources& sources, QWidget* parent);
void askToDrop(Sources& sources, const std::vector<SegmentId>& segments, QWidget* parent);

}  // namespace henge

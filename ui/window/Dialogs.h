#pragma once

class QWidget;

namespace henge {

class Commands;

// Each opens a dialog over `parent` and returns at once.

void askForFiles(Commands& commands, QWidget* parent);
void askForFolder(Commands& commands, QWidget* parent);

}  // namespace henge

#include "ui/explain/ExplainForm.h"

#include <QComboBox>
#include <QCompleter>
#include <QLineEdit>
#include <QRegularExpression>
#include <QStringListModel>
#include <QStyle>
#include <QTimeZone>

#include "core/base/Nearest.h"
#include "core/base/TypedTime.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

QLineEdit* makeField(const QString& name, const QString& example) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(example);
    field->setAcceptDrops(false);
    return field;
}

void completeFrom(QLineEdit& field, QStringListModel* words) {
    auto* completer = new QCompleter(words, &field);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);
    field.setCompleter(completer);
}

QComboBox* makeZonePicker() {
    QComboBox* picker = makePicker("Time zone", 11);
    picker->setObjectName("timeZone");
    picker->setToolTip("The time zone: UTC, local, a name such as Europe/Berlin, or an offset such as +05:30");
    picker->setEditable(true);
    picker->setInsertPolicy(QComboBox::NoInsert);
    picker->lineEdit()->setAccessibleName("Time zone");
    picker->addItems({"UTC", "local"});
    QStringList names{"UTC", "local"};
    for (const QByteArray& name : QTimeZone::availableTimeZoneIds()) {
        if (name.contains('/')) names << name;
    }
    picker->addItems(names.mid(2));
    completeFrom(*picker->lineEdit(), new QStringListModel(names, picker));
    return picker;
}

}  // namespace

ExplainForm::ExplainForm()
    : subject_(makeField("Segment or datasource", "Segment id, or datasource")),
      when_(makeField("When", "When: yesterday, last 3 days…")),
      zone_(makeZonePicker()),
      names_(new QStringListModel(this)) {
    subject_->setClearButtonEnabled(true);
    completeFrom(*subject_, names_);
    setFocusProxy(subject_);
    QPushButton* go = makeButton("Explain it", {}, "primary");
    QHBoxLayout* row = makeRow();
    row->addWidget(subject_, 1);
    row->addWidget(when_, 1);
    row->addWidget(zone_);
    row->addWidget(go);
    QVBoxLayout* column = makeColumn(6);
    column->addLayout(row);
    column->addWidget(reading_);
    reading_->setIndent(2);
    setLayout(column);

    for (QLineEdit* field : {subject_, when_, zone_->lineEdit()}) {
        connect(field, &QLineEdit::returnPressed, this, &ExplainForm::submit);
        connect(field, &QLineEdit::textChanged, this, [this] {
            wasRefused_ = false;
            refreshReading();
        });
    }
    connect(go, &QPushButton::clicked, this, &ExplainForm::submit);
    refreshReading();
}

void ExplainForm::setSnapshot(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    dataSources_ = snapshot->dataSources;
    QStringList names;
    for (const DataSourceSummary& dataSource : dataSources_) names << toQt(dataSource.name.str());
    if (names != names_->stringList()) names_->setStringList(names);
    refreshReading();
}

void ExplainForm::fill(const TypedQuestion& question) {
    subject_->setText(question.subject);
    subject_->setCursorPosition(0);
    when_->setText(question.when);
    if (!question.zone.isEmpty()) zone_->setEditText(question.zone);
}

std::string ExplainForm::subject() const {
    // An id comes from a log, a JSON list or a chat, with whatever stood around it there.
    static const QRegularExpression kWrapping(R"(^[\s"'`\[]+|[\s"'`\],;]+$)");
    const std::string whole = subject_->text().toStdString();
    const auto isWhole = [&](const DataSourceSummary& each) { return each.name.str() == whole; };
    if (std::ranges::any_of(dataSources_, isWhole)) return subject_->text().toStdString();
    return unbroken(subject_->text()).remove(QChar(0xFEFF)).remove(kWrapping).toStdString();
}

const DataSourceSummary* ExplainForm::findDataSource() const {
    const std::string name = subject();
    const auto found =
        std::ranges::find_if(dataSources_, [&](const DataSourceSummary& each) { return each.name.str() == name; });
    return found == dataSources_.end() ? nullptr : &*found;
}

std::optional<std::string> ExplainForm::suggestion() const {
    std::vector<std::string> names;
    names.reserve(dataSources_.size());
    for (const DataSourceSummary& each : dataSources_) names.push_back(each.name.str());
    const std::optional<std::string> nearest = nearestName(subject(), names);
    return nearest ? std::optional("Did you mean " + *nearest + '?') : std::nullopt;
}

bool ExplainForm::holdsSegmentId() const { return !findDataSource() && !readingsOfSegmentId(subject()).empty(); }

Result<ExplainRequest> ExplainForm::request() const {
    return attempt([&] {
        ExplainRequest request{{subject_->text(), when_->text().trimmed(), zone_->currentText().trimmed()}};
        if (holdsSegmentId()) {
            request.segment = subject();
            return request;
        }
        request.zone = parseTypedZone(request.typed.zone.toStdString());
        const DataSourceSummary* known = findDataSource();
        if (!request.typed.when.isEmpty()) {
            // In whole minutes, or the reading of "last 3 days" would tick.
            request.interval = parseTypedRange(request.typed.when.toStdString(), request.zone,
                                               pastMoment_.value_or(now()) / kMinute * kMinute);
        } else if (known) {
            request.interval = known->span;
        } else if (!subject().empty()) {
            fail(ErrorCode::kInvalidInput, "This is neither a whole segment id nor a datasource with used segments. {}",
                 suggestion().value_or("To look for it anyway, say when."));
        }
        if (subject().empty())
            fail(ErrorCode::kInvalidInput,
                 "Paste a segment's id, or name a datasource and say when its data is missing.");
        request.dataSource = Name(subject());
        return request;
    });
}

void ExplainForm::submit() {
    const Result<ExplainRequest> wanted = request();
    wasRefused_ = !wanted;
    refreshReading();
    if (wanted) emit submitted(*wanted);
}

void ExplainForm::refreshReading() {
    const bool isSegment = holdsSegmentId();
    when_->setVisible(!isSegment);
    zone_->setVisible(!isSegment);
    reading_->setVisible(!isSegment);
    if (isSegment) return;
    if (const Result<ExplainRequest> wanted = request()) {
        const std::string local = formatRange(wanted->interval, wanted->zone);
        const std::string utc = formatRange(wanted->interval);
        QString text = wanted->typed.when.isEmpty() ? "With no time given, all that its segments span: " : "";
        text += toQt(local) + ' ' + wanted->typed.zone + (local == utc ? "" : ", which is " + toQt(utc) + " UTC") + '.';
        if (!findDataSource()) text += ' ' + toQt(suggestion().value_or("No used segment has this datasource."));
        reading_->setText(breakable(text));
    } else {
        reading_->setText(breakable(sentence(wanted.error().message)));
    }
    const QString kind = wasRefused_ ? "alarm" : "muted";
    if (reading_->property("kind") == kind) return;
    reading_->setProperty("kind", kind);
    style()->unpolish(reading_);
    style()->polish(reading_);
}

}  // namespace henge

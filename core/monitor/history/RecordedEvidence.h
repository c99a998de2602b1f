#pragma once

#include "core/model/Evidence.h"

namespace henge {

/// What a history files a question under, whatever its interval. Nothing for a topic that is never recorded.
std::optional<std::string> filingOf(const Question& question);

/// All of an answer but its times and its secrets.
std::string encodeAnswer(Question::Topic topic, const Answer& answer);
/// Throws kCorrupt.
Answer decodeAnswer(std::string_view bytes);

/// What the process would have answered for the part `question.interval` of what it was asked. Nothing if the wider
/// answer does not tell.
std::optional<Answer> narrowed(Answer wider, const Question& question);

}  // namespace henge

#include "specs/comments.h"

#include "specs/comment_lines.h"
#include "specs/text.h"
#include "support/spelling.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridproof::specs {
namespace {

constexpr std::string_view marker = "gridproof";

std::string_view withoutLeadingSpaces(std::string_view text) {
    return {std::ranges::find_if_not(text, isSpace), text.end()};
}

std::string_view leadingName(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, [](char c) { return isWordCharacter(c) || c == '-'; })};
}

bool startsLikeClause(std::string_view text) {
    const std::string_view word = leadingName(text);
    return text.substr(word.size()).starts_with('(') &&
           (findTerm(word) != nullptr || word == "launch" || word == "suppress");
}

/// What follows "gridproof:", if the line starts with that.
std::optional<std::string_view> afterMarker(const CommentLine& comment, const std::string& path) {
    const std::string_view word = leadingName(comment.text);
    if (word.size() + 2 < marker.size() || word.size() > marker.size() + 2)
        return std::nullopt;
    const std::string_view rest = withoutLeadingSpaces(comment.text.substr(word.size()));
    const bool colon = rest.starts_with(':') && !rest.starts_with("::");
    if (!colon && !startsLikeClause(rest))
        return std::nullopt;
    const std::size_t distance = editDistance(word, marker);
    if (distance == 0 && colon)
        return rest.substr(1);
    if (distance <= 2 && startsLikeClause(withoutLeadingSpaces(rest.substr(colon ? 1 : 0))))
        throw InputError({path, comment.line, comment.column}, "did you mean `gridproof:`?");
    return std::nullopt;
}

/// Appends a line's clauses at their own line and column, so that positions in the passage are those in the file.
void extend(Text& passage, Position& end, const CommentLine& comment, std::string_view clauses) {
    const unsigned column = comment.column + (clauses.data() - comment.text.data());
    if (passage.text.empty())
        passage.position = end = {end.file, comment.line, column};
    std::string added(comment.line - end.line, '\n');
    added.append(column - (added.empty() ? end.column : 1), ' ');
    added += clauses;
    passage.text += added;
    end = positionAfter(end, added);
}

/// The runs of comment lines that hold clauses. A block comment that opens with the marker holds nothing else.
std::vector<Text> findPassages(const std::vector<CommentLine>& comments, const std::string& path) {
    std::vector<Text> passages;
    Position end{path};
    unsigned previousBlock = 0, markedBlock = 0;
    for (const CommentLine& comment : comments) {
        const bool inMarkedBlock = comment.block != 0 && comment.block == markedBlock;
        const bool adjacent = end.line != 0 && comment.line == end.line + 1;
        const std::optional<std::string_view> clauses = afterMarker(comment, path);
        if (clauses && comment.block != previousBlock)
            markedBlock = comment.block;
        previousBlock = comment.block;
        if (clauses || inMarkedBlock) {
            if (!adjacent && !inMarkedBlock)
                passages.emplace_back();
            extend(passages.back(), end, comment, clauses.value_or(comment.text));
        } else if (adjacent && startsLikeClause(comment.text)) {
            throw InputError({path, comment.line, comment.column}, "each line of clauses must start with `gridproof:`");
        }
    }
    return passages;
}

Suppression parseSuppression(const Text& arguments, const Position& where, const std::vector<unsigned>& codeLines) {
    const std::size_t comma = arguments.text.find(',');
    const Property property = propertyNamed(slice(arguments, 0, comma));
    const Text reason = comma == std::string::npos ? Text{} : unquoted(slice(arguments, comma + 1));
    if (reason.text.empty())
        throw InputError(where, fmt::format("`suppress` needs a reason: suppress({}, \"why\")", name(property)));
    const auto line = std::ranges::lower_bound(codeLines, where.line);
    if (line == codeLines.end())
        throw InputError(where, "no code follows this `suppress`");
    return {*line, property, reason.text};
}

void addClause(Comments& comments, const Text& word, const std::optional<Text>& arguments,
               const std::vector<unsigned>& codeLines) {
    const Term* row = findTerm(word.text);
    if (row == nullptr && word.text != "launch" && word.text != "suppress") {
        std::vector<std::string> names = termNames();
        names.insert(names.end(), {"launch", "suppress"});
        throw InputError(word.position, fmt::format("unknown clause `{}`{}", word.text, didYouMean(word.text, names)));
    }
    if (!arguments && (row == nullptr || row->shape != Shape::Switch))
        throw InputError(word.position, fmt::format("`{0}` takes its values in parentheses: {0}(...)", word.text));

    if (row != nullptr) {
        Facts facts;
        addUnsplit(facts, row->key, arguments.value_or(Text{"", word.position}));
        rebasePaths(facts, word.position.file);
        for (Clause& clause : facts)
            comments.annotations.push_back({word.position, std::move(clause), ""});
    } else if (word.text == "suppress") {
        comments.suppressions.push_back(parseSuppression(*arguments, word.position, codeLines));
    } else if (arguments->text.empty()) {
        throw InputError(word.position, "`launch` needs a name: launch(small)");
    } else {
        comments.annotations.push_back({word.position, std::nullopt, unquoted(*arguments).text});
    }
}

void parsePassage(Comments& comments, const Text& passage, const std::vector<unsigned>& codeLines) {
    std::string_view rest = passage.text;
    Position position = passage.position;
    const auto take = [&](std::size_t length) {
        Text taken{std::string(rest.substr(0, length)), position};
        position = positionAfter(position, taken.text);
        rest.remove_prefix(taken.text.size());
        return taken;
    };
    for (take(rest.find_first_not_of(" \t\n,;")); !rest.empty(); take(rest.find_first_not_of(" \t\n,;"))) {
        if (rest.starts_with("//")) {
            take(rest.find('\n'));
            continue;
        }
        const Text word = take(leadingName(rest).size());
        if (word.text.empty())
            throw InputError(position, "expected a clause such as `local(64)`");
        take(rest.find_first_not_of(" \t"));
        std::optional<Text> arguments;
        if (rest.starts_with('(')) {
            const std::size_t close = findOutsideBrackets(rest, ")", 1);
            if (close == std::string_view::npos)
                throw InputError(position, fmt::format("the `(` of `{}` is never closed", word.text));
            arguments = slice(take(close + 1), 1, close);
        }
        addClause(comments, word, arguments, codeLines);
    }
}

} // namespace

Comments parseComments(std::string_view source, const std::string& path) {
    const CommentLines lines = findComments(source);
    Comments comments;
    for (const Text& passage : findPassages(lines.comments, path))
        parsePassage(comments, passage, lines.codeLines);
    return comments;
}

std::vector<Case> launchesOf(const std::vector<Annotation>& annotations) {
    Facts shared;
    std::vector<Case> launches;
    for (const auto& [position, clause, launch] : annotations) {
        if (clause)
            add(launches.empty() ? shared : launches.back().facts, clause->key, clause->values, position);
        else if (std::ranges::find(launches, launch, &Case::label) != launches.end())
            throw InputError(position, fmt::format("this kernel already has a launch named `{}`", launch));
        else
            launches.push_back({launch, {}});
    }
    if (launches.empty())
        launches.emplace_back();
    for (Case& launch : launches)
        launch.facts = overlay(shared, launch.facts);
    return launches;
}

Facts fileBuildOptions(const std::vector<Annotation>& annotations) {
    Facts facts;
    for (const Annotation& annotation : annotations) {
        if (!annotation.clause || !isBuildOption(annotation.clause->key))
            continue;
        Clause clause = *annotation.clause;
        if (clause.key == Key::Sweep)
            clause = {Key::Define, {clause.values[0], clause.values[1]}};
        facts = overlay({clause}, facts);
    }
    return facts;
}

} // namespace gridproof::specs

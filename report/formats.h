// One renderer for each Format.
#pragma once

#include "report/result.h"

namespace gridproof::report {

std::string renderText(const std::vector<Result>& results, const RenderOptions& options);
std::string renderJson(const std::vector<Result>& results, const RenderOptions& options);
std::string renderSarif(const std::vector<Result>& results, const RenderOptions& options);
std::string renderJunit(const std::vector<Result>& results, const RenderOptions& options);
std::string renderHtml(const std::vector<Result>& results, const RenderOptions& options);

/// The part of the text report that is about one result.
std::string renderResult(const Result& result, bool colour);

} // namespace gridproof::report

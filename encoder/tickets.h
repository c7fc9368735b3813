// Atomic counters. Additions to one cell each own the range from their result up to their result plus their amount,
// and those ranges are disjoint, provided that nothing else changes the cell in between and that the sum cannot wrap.
#pragma once

#include "encoder/encoding.h"

namespace gridproof::encoder {

void addTicketLemmas(Encoding& encoding);

} // namespace gridproof::encoder

// The built-in groups are modelled, and those of the toolkit are not.
#include "../../cuda/cooperative_groups/scan.h"

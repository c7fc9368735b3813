// gridproof_cuda.h has declared all of this.
#pragma once

// Included before every source in the GPUVerify dialect.
#pragma once

// Types, sources and programs, as one unit: see unit_device.cc.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "image_inline.cc"
#include "image_inline_source.cc"
#include "program.cc"
#include "program_cache.cc"
#include "program_compile.cc"
#include "program_disk.cc"
#include "program_format.cc"
#include "program_kernel.cc"
#include "program_log.cc"
#include "program_probe.cc"
#include "program_recipe.cc"
#include "program_signature.cc"
#include "program_spirv.cc"
#include "source_facts.cc"
#include "source_includes.cc"
#include "source_structs.cc"
#include "source_tokens.cc"
#include "source_usage.cc"
#include "type.cc"
#include "type_layout.cc"
// NOLINTEND(bugprone-suspicious-include)

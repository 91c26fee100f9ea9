// Sources and programs, as one unit: see unit_device.cc.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "program/build_spec.cc"
#include "program/compile.cc"
#include "program/format.cc"
#include "program/inline_source.cc"
#include "program/inline_variant.cc"
#include "program/integer_images.cc"
#include "program/probe.cc"
#include "program/program.cc"
#include "program/signature.cc"
#include "program/source/arrays.cc"
#include "program/source/bundle.cc"
#include "program/source/facts.cc"
#include "program/source/include_names.cc"
#include "program/source/includes.cc"
#include "program/source/lines.cc"
#include "program/source/outline.cc"
#include "program/source/tokens.cc"
#include "program/source/words.cc"
#include "program/spirv.cc"
#include "program/variables.cc"
// NOLINTEND(bugprone-suspicious-include)

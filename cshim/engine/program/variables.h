// Program-scope variables belong to one build, so a program that might have any is never shared.
#pragma once

#include "device/device.h"
#include "program/build_spec.h"

namespace gocl {

bool may_have_variables(Device& device, cl_program program, const BuildSpec& spec);

// Makes the build spec unlike any other in this process, if the driver would otherwise share its variables.
void separate_variables(const Device& device, BuildSpec& spec);

}  // namespace gocl

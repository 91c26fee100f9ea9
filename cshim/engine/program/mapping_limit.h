// Keeps a driver that never unloads kernels from using up the process's memory mappings.
//
// PoCL 3.1 counts each launch into its variant twice and out once, so none is ever unloaded. Each takes
// four mappings, and when Linux refuses one, PoCL aborts.
#pragma once

namespace gocl {

// To be called before a variant is loaded. Throws GOCL_ERROR_OUT_OF_MEMORY if few mappings are left.
void reserve_mappings_for_variant();

}  // namespace gocl

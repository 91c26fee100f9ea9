// Built with only T defined. gocl lets a kernel this simple write straight to the host's memory, which on a
// GPU is sooner done than a transfer.
kernel void fetch(global const T* from, global T* to) { to[get_global_id(0)] = from[0]; }

package gocl

// DeviceQueue is an argument for a queue_t: the queue on the device that get_default_queue also gives. A kernel
// enqueues kernels there, and its launch is done when they all are. That needs [DeviceInfo.DeviceQueue], and
// Flags("-cl-std=CL2.0") or newer.
type DeviceQueue struct{}

// Package hosttest tests what gocl promises the process that embeds it: signals, threads, exit and the disk
// cache. The tests need Linux and a device, but not the go tool or the source tree.
package hosttest

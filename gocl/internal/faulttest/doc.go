// Package faulttest runs gocl on the driver in cshim/test/faulty, which fails OpenCL calls and counts handles.
// The tests need Linux, make, g++ and PoCL. With -long, sweeps and soaks run at full length.
package faulttest

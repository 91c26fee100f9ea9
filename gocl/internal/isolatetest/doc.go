// Package isolatetest tests isolated devices: it crashes, kills and corrupts their workers.
package isolatetest

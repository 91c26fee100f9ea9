// Package clustertest runs gocl against two PoCL-Remote servers. Its tests need Linux and the build tag
// cluster: make test-cluster.
package clustertest

// Package installtest installs the module outside the checkout in each way that the README gives, and checks
// what a user sees when something that it needs is missing. The tests need Linux, go, git, g++ and PoCL.
package installtest

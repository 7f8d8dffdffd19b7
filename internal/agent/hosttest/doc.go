// Package hosttest runs the real coding agents with sayswho, against a scripted model.
// It has only tests, which need Linux and the build tag "hosts". .ci/hosts installs the
// agents and runs them.
//
// The agents run with an empty environment and home and a dummy key, in a network
// namespace that has only loopback.
package hosttest

package main

import (
	"io"

	"gzl/internal/lazy"
)

// onceEach shares a costly value, such as a compiled grammar, among the jobs that need it.
type onceEach[K comparable, V any] struct{ values lazy.Map[K, V] }

// get builds the value for a key on the first call. That call reports a failure, and all return its exitStatus.
func (o *onceEach[K, V]) get(key K, stderr io.Writer, build func() (V, error)) (V, error) {
	return o.values.Get(key, func() (V, error) {
		value, err := build()
		if err != nil {
			err = report(stderr, err)
		}
		return value, err
	})
}

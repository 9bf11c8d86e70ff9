package incremental

import "testing"

// UseChunksOf makes chunks smaller for one test, so that a short text has many checkpoints.
func UseChunksOf(t testing.TB, bytes int) {
	usual := chunkBytes
	chunkBytes = bytes
	t.Cleanup(func() { chunkBytes = usual })
}

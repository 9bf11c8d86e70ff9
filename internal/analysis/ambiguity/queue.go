package ambiguity

// A queue yields the items of least priority first, and of those the newest,
// which follows one promising text to its end before it tries the next.
type queue struct {
	buckets [][]item
	lowest  int
	count   int
}

// maxPriority puts all texts that are too long to show in one bucket.
const maxPriority = 4096

func (q *queue) len() int { return q.count }

func (q *queue) push(it item, priority int32) {
	at := int(min(priority, maxPriority))
	for len(q.buckets) <= at {
		q.buckets = append(q.buckets, nil)
	}
	q.buckets[at] = append(q.buckets[at], it)
	q.lowest, q.count = min(q.lowest, at), q.count+1
}

// least returns the lowest priority in a queue that is not empty.
func (q *queue) least() int {
	for len(q.buckets[q.lowest]) == 0 {
		q.lowest++
	}
	return q.lowest
}

func (q *queue) pop() item {
	bucket := &q.buckets[q.least()]
	it := (*bucket)[len(*bucket)-1]
	*bucket, q.count = (*bucket)[:len(*bucket)-1], q.count-1
	return it
}

// reset empties the queue and keeps its memory.
func (q *queue) reset() {
	for i := range q.buckets {
		q.buckets[i] = q.buckets[i][:0]
	}
	q.lowest, q.count = 0, 0
}
